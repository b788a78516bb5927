#include "modules/control/exposure_split.h"

#include <algorithm>

namespace clumen {
namespace {

/// The values that one control may take.
struct Span {
    bool movable;
    double least;
    double most;

    Span(std::optional<double> SensorSettings::*control, const SensorLimits& limits,
         const SensorSettings& now, std::optional<double> fixed, double ceiling)
        : movable(limits.least.*control && limits.most.*control),
          least(movable ? (limits.least.*control).value_or(1) : (now.*control).value_or(1)),
          most(movable ? (limits.most.*control).value_or(1) : least) {
        most = clamp(fixed.value_or(ceiling));
        if (fixed) least = most;
    }

    double clamp(double value) const { return std::max(std::min(value, most), least); }
    std::optional<double> setting(double value) const {
        return movable ? std::optional(value) : std::nullopt;
    }
};

}  // namespace

SensorLimits narrowed(const SensorLimits& limits, const ExposureRules& rules) {
    const Span times(&SensorSettings::exposure, limits, {}, rules.time, rules.max_time);
    const Span gains(&SensorSettings::gain, limits, {}, rules.gain, rules.max_gain);
    return {{times.setting(times.least), gains.setting(gains.least), limits.least.focus},
            {times.setting(times.most), gains.setting(gains.most), limits.most.focus}};
}

SensorSettings split_exposure(double exposure, const ExposureRules& rules, const SensorLimits& limits,
                              const SensorSettings& now) {
    const Span times(&SensorSettings::exposure, limits, now, rules.time, rules.max_time);
    const Span gains(&SensorSettings::gain, limits, now, rules.gain, rules.max_gain);
    double time = times.clamp(exposure / gains.least);
    // Every row gathers the same light in whole periods of the flicker. Under one period, nothing helps.
    if (const double periods = std::floor(time * 2 * rules.mains + 1e-3); periods >= 1)
        time = times.clamp(periods / (2 * rules.mains));
    return {times.setting(time), gains.setting(gains.clamp(exposure / time))};
}

}  // namespace clumen
