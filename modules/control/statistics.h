// What the control loops know of a frame. It is measured after the black level and before any gain.
#pragma once

#include <vector>

#include <clumen/image/sensor_control.h>

#include "modules/control/histogram.h"

namespace clumen {

/// For red, green and blue.
using Gains = std::array<double, 3>;

/// Means over the sampled 2x2 blocks of one part of the picture.
struct Zone {
    /// Its centre, from 0 to 1 across and down the picture.
    float x = 0;
    float y = 0;
    /// Its share of all the sampled blocks.
    float area = 0;
    /// Red, green and blue, where white is 1.
    std::array<float, 3> colour{};
    /// The share of its blocks that have a saturated sample.
    float clipped = 0;
    /// The squared gradient of green, or 0 if it was not measured.
    float sharpness = 0;
};

struct FrameStatistics {
    /// The frame that was measured, and how it was taken.
    int64_t frame = 0;
    SensorSettings taken;

    int columns = 0;
    int rows = 0;
    /// By rows.
    std::vector<Zone> zones;
    /// Of each block's darker green, which no single hot pixel can raise.
    Histogram histogram;
    bool has_sharpness = false;
};

/// A rectangle, from 0 to 1 across and down the picture.
struct Region {
    double x = 0;
    double y = 0;
    double width = 1;
    double height = 1;

    /// How much a zone counts: its area, as far as it lies inside. A region is at least as large as a zone.
    double weight_of(const Zone& zone, const FrameStatistics& statistics) const;

    bool operator==(const Region&) const = default;
};

}  // namespace clumen
