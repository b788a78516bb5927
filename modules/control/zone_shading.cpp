#include "modules/control/zone_shading.h"

#include <cmath>

namespace clumen {

ZoneShading::ZoneShading(std::shared_ptr<const Tuning> tuning, const SensorView& view, double strength)
    : tuning_(tuning->shading_grid || tuning->shading_radial ? std::move(tuning) : nullptr),
      view_(view),
      strength_(strength) {}

FrameStatistics ZoneShading::corrected(FrameStatistics statistics, double temperature) {
    if (!tuning_) return statistics;
    constexpr double noticeable = 0.02;
    if (std::abs(temperature - temperature_) > noticeable * temperature) {
        temperature_ = temperature;
        gains_.clear();
        for (const Zone& zone : statistics.zones) {
            const auto [x, y] = view_(zone.x, zone.y);
            for (double& gain : gains_.emplace_back(shading_gains(*tuning_, x, y, view_.aspect, temperature)))
                gain = std::lerp(1.0, gain, strength_);
        }
    }
    for (size_t index = 0; index < gains_.size(); ++index)
        for (size_t colour = 0; colour < 3; ++colour)
            statistics.zones[index].colour[colour] *= static_cast<float>(gains_[index][colour]);
    return statistics;
}

}  // namespace clumen
