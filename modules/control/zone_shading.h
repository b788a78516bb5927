#pragma once

#include <memory>

#include "modules/control/statistics.h"
#include "modules/tuning/shading.h"

namespace clumen {

/// Evens out the lens in a stream's statistics, which are taken before the picture itself is corrected.
class ZoneShading {
public:
    ZoneShading() = default;
    ZoneShading(std::shared_ptr<const Tuning> tuning, const SensorView& view, double strength = 1);

    /// With no shading in the tuning, it changes nothing.
    FrameStatistics corrected(FrameStatistics statistics, double temperature);

private:
    std::shared_ptr<const Tuning> tuning_;
    SensorView view_;
    double strength_ = 1;
    /// By zone, for `temperature_`.
    std::vector<Gains> gains_;
    double temperature_ = 0;
};

}  // namespace clumen
