// How bright a frame is, and by how much its exposure should change.
#pragma once

#include "modules/control/statistics.h"

namespace clumen {

/// The level that metering aims at.
inline constexpr double middle_grey = 0.18;

struct Metering {
    enum class Pattern { Center, Average, Spot };

    Pattern pattern = Pattern::Center;
    Region spot{0.4, 0.4, 0.2, 0.2};
    bool protect_highlights = true;
    /// Such as faces. If there are any, they count for far more than the pattern.
    std::vector<Region> subjects;
};

struct Reading {
    /// The square of the weighted mean of the zones' root luminance, which bright areas sway less than a
    /// mean.
    double level = 0;
    /// What the frame's light should be multiplied by for the picture.
    double picture = 1;
    /// And at the sensor, where it may be less, to keep what could be a white surface from saturating.
    double sensor = 1;
};

/// `balance` is the gains that the picture has had since it was measured.
Reading meter(const FrameStatistics& statistics, const Metering& metering, const Gains& balance = {1, 1, 1});

}  // namespace clumen
