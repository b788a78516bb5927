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

/// How many times brighter the scene has become, if any zone is unclipped in both frames.
std::optional<double> change_of_light(const FrameStatistics& before, const FrameStatistics& now) {
    double old_sum = 0;
    double new_sum = 0;
    for (size_t index = 0; index < std::min(before.zones.size(), now.zones.size()); ++index) {
        if (std::max(before.zones[index].clipped, now.zones[index].clipped) > 0.05) continue;
        old_sum += before.zones[index].colour[1];
        new_sum += now.zones[index].colour[1];
    }
    if (old_sum <= 0 || new_sum <= 0) return std::nullopt;
    return new_sum / exposure_of(now.taken) / (old_sum / exposure_of(before.taken));
}

}  // namespace

ExposureTarget AutoExposure::aim(const FrameStatistics& statistics, const Reading& reading) {
    const ExposureTarget plain = scaled({reading.picture, reading.sensor}, exposure_of(statistics.taken));
    if (std::abs(stops(1, reading.sensor)) < sudden_change) {
        reference_ = statistics;
        reference_target_ = plain;
        return plain;
    }

    // A burnt frame does not say how bright the scene is, and a dark one shows its highlights in another way.
    // But if only the light has changed, the zones that are still unclipped say by how much.
    const double saturated = statistics.histogram.saturated_share();
    const bool burnt = reading.picture < 1 && saturated > reference_.histogram.saturated_share() + 0.1;
    if (const auto change = change_of_light(reference_, statistics)) {
        const ExposureTarget relit = scaled(reference_target_, 1 / *change);
        const double disagreement = stops(plain.sensor, relit.sensor);
        if (disagreement < 0.3 && disagreement > (burnt ? -4 : -0.3)) return relit;
    }
    // Otherwise all that helps a burnt frame is a long step down.
    return burnt ? scaled(plain, 1 / (1 + 2 * saturated * saturated)) : plain;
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
