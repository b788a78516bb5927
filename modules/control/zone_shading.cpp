#include "modules/control/zone_shading.h"

#include <cmath>

namespace clumen {
namespace {

bool has_shading(const Tuning& tuning) {
    return tuning.shading_grid || tuning.shading_radial;
}

/// The gains of red, green and blue that even out the lens. `x` and `y` run from 0 to 1 across the picture,
/// and `aspect` is its width over its height.
std::array<double, 3> shading_gains(const Tuning& tuning, double x, double y, double aspect,
                                    double temperature) {
    std::array<double, 3> gains{1, 1, 1};
    if (const auto& grid = tuning.shading_grid) {
        const auto between = [](double place, int cells) {
            const double cell = std::clamp(place * cells - 0.5, 0.0, cells - 1.0);
            const auto low = static_cast<size_t>(cell);
            return Bracket{low, std::min<size_t>(low + 1, cells - 1), cell - static_cast<double>(low)};
        };
        const auto blend = [](const Bracket& where, auto value) {
            return value(where.low) + where.share * (value(where.high) - value(where.low));
        };
        const Bracket across = between(x, grid->columns);
        const Bracket down = between(y, grid->rows);
        const Bracket light = grid->gains.bracket(temperature);
        for (size_t colour = 0; colour < 3; ++colour)
            gains[colour] = blend(light, [&](size_t knot) {
                const std::vector<double>& cells = grid->gains.knots[knot].second[colour];
                return blend(down, [&](size_t row) {
                    return blend(across, [&](size_t column) { return cells[row * grid->columns + column]; });
                });
            });
    } else if (const auto& radial = tuning.shading_radial) {
        const double dx = (2 * x - 1) * aspect;
        const double dy = 2 * y - 1;
        const double r2 = (dx * dx + dy * dy) / (aspect * aspect + 1);
        for (size_t colour = 0; colour < 3; ++colour)
            gains[colour] = 1 + r2 * ((*radial)[colour][0] + r2 * (*radial)[colour][1]);
    }
    return gains;
}

}  // namespace

ZoneShading::ZoneShading(std::shared_ptr<const Tuning> tuning, double aspect)
    : tuning_(has_shading(*tuning) ? std::move(tuning) : nullptr), aspect_(aspect) {}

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
