#include "modules/control/zone_shading.h"

#include <cmath>

#include "modules/tuning/shading.h"

namespace clumen {

ZoneShading::ZoneShading(std::shared_ptr<const Tuning> tuning, double aspect)
    : tuning_(tuning->shading_grid || tuning->shading_radial ? std::move(tuning) : nullptr),
      aspect_(aspect) {}

FrameStatistics ZoneShading::corrected(FrameStatistics statistics, double temperature) {
    if (!tuning_) return statistics;
    constexpr double noticeable = 0.02;
    if (std::abs(temperature - temperature_) > noticeable * temperature) {
        temperature_ = temperature;
        gains_.clear();
        for (const Zone& zone : statistics.zones)
            gains_.push_back(shading_gains(*tuning_, zone.x, zone.y, aspect_, temperature));
    }
    for (size_t index = 0; index < gains_.size(); ++index)
        for (size_t colour = 0; colour < 3; ++colour)
            statistics.zones[index].colour[colour] *= static_cast<float>(gains_[index][colour]);
    return statistics;
}

}  // namespace clumen
