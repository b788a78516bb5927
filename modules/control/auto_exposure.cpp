#include "modules/control/auto_exposure.h"

#include <algorithm>

#include "modules/control/exposure_split.h"

namespace clumen {
namespace {

/// A change of more stops than this is followed at once, and so is what the next frames add to it.
constexpr double sudden_change = 0.75;
constexpr int hurried_frames = 8;
/// Any other is followed by this share in each frame, until it is within the slack, in stops.
constexpr double pace = 0.15;
constexpr double slack = 0.02;

double stops(double from, double to) {
    return std::log2(to / from);
}

double eased(double from, double to) {
    const double error = stops(from, to);
    return from * std::exp2(pace * (error - std::clamp(error, -slack, slack)));
}

ExposureTarget scaled(const ExposureTarget& target, double factor) {
    return {target.picture * factor, target.sensor * factor};
}

}  // namespace

ExposureTarget AutoExposure::aim(const FrameStatistics& statistics, const Reading& reading) {
    const Histogram& histogram = statistics.histogram;
    const double exposure = exposure_of(statistics.taken);
    const ExposureTarget plain = scaled({reading.picture, reading.sensor}, exposure);
    if (std::abs(stops(1, reading.sensor)) < sudden_change) {
        reference_ = {histogram, exposure, plain};
        return plain;
    }

    // A frame that is largely saturated does not say how bright the scene is, but its shadows say how much
    // brighter it has become. With none left, all that helps is a long step down.
    const double saturated = histogram.saturated_share();
    if (reading.sensor > 1 || saturated < 0.1 + (reference_ ? reference_->histogram.saturated_share() : 0))
        return plain;
    if (reference_ && saturated < 0.95) {
        const double shadows = (1 + saturated) / 2;
        const double before = reference_->histogram.mean_between(saturated, shadows) / reference_->exposure;
        const double now = histogram.mean_between(saturated, shadows) / exposure;
        // If the scene has changed and not just the light, the comparison may be far out.
        return scaled(plain, std::clamp(reference_->target.sensor * before / now / plain.sensor, 0.125, 1.0));
    }
    return scaled(plain, 1 / (1 + 2 * saturated * saturated));
}

ExposureTarget AutoExposure::update(const FrameStatistics& statistics, const Reading& reading) {
    const ExposureTarget wanted = aim(statistics, reading);
    if (!target_ || std::abs(stops(target_->picture, wanted.picture)) > sudden_change)
        hurry_until_ = statistics.frame + hurried_frames;
    if (!target_ || statistics.frame <= hurry_until_)
        target_ = wanted;
    else
        target_ = {eased(target_->picture, wanted.picture), eased(target_->sensor, wanted.sensor)};
    return *target_;
}

}  // namespace clumen
