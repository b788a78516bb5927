#pragma once

#include <optional>
#include <vector>

namespace clumen::calibration {

struct Light {
    /// Grey's red over its blue, as the sensor sees it.
    double warmth = 1;
    /// In kelvin, if the user knows it.
    std::optional<double> temperature;
};

/// Each light's temperature: its own, or else in line with those that are known. With none known, they are
/// those that a typical sensor would mean, which may be far out but are in the right order.
std::vector<double> estimate_temperatures(const std::vector<Light>& lights);

}  // namespace clumen::calibration
