#pragma once

#include <cmath>

#include <clumen/image/sensor_control.h>

namespace clumen {

/// What the user asks of a sensor's time and gain.
struct ExposureRules {
    /// Fixed values. The other control does the work.
    std::optional<double> time;
    std::optional<double> gain;
    double max_time = HUGE_VAL;
    double max_gain = HUGE_VAL;
    /// Of the mains, in hertz, or 0. Lamps flicker at twice this.
    double mains = 0;
};

/// Time multiplied by gain, where a missing one counts as 1. It is above 0, whatever a camera reports.
inline double exposure_of(const SensorSettings& settings) {
    return std::fmax(settings.exposure.value_or(1) * settings.gain.value_or(1), 1e-9);
}

/// `limits`, with time and gain narrowed to what `rules` fix or allow.
SensorLimits narrowed(const SensorLimits& limits, const ExposureRules& rules);

/// The settings that come nearest to `exposure`. Time goes first, since gain adds no light. A control that
/// the sensor lacks is taken to stay as in `now`, and is left unset.
SensorSettings split_exposure(double exposure, const ExposureRules& rules, const SensorLimits& limits,
                              const SensorSettings& now);

}  // namespace clumen
