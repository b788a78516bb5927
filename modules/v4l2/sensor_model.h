// What V4L2 does not say of a sensor.
#pragma once

#include <optional>
#include <string_view>

#include "modules/control/delayed_controls.h"

namespace clumen::v4l2 {

/// From the code in a gain register to a factor.
struct GainLaw {
    enum Kind {
        Linear,      ///< code / constant
        Reciprocal,  ///< constant / (constant - code)
        Decibels,    ///< constant dB for each code
    };
    Kind kind = Linear;
    double constant = 1;

    /// "linear:16", "reciprocal:256" or "db:0.3".
    static GainLaw parse(std::string_view text);

    double factor(double code) const;
    double code(double factor) const;
};

struct SensorModel {
    std::optional<GainLaw> gain_law;
    /// On a 16-bit scale.
    std::optional<double> black_level;
    SensorDelays delays;

    /// From an entity's name, such as "imx219 10-0010". Of an unknown sensor, only the usual delays.
    static SensorModel of(std::string_view entity);
};

}  // namespace clumen::v4l2
