#include "modules/control/statistics.h"

#include <algorithm>
#include <cmath>

namespace clumen {

double Region::weight_of(const Zone& zone, const FrameStatistics& statistics) const {
    const auto inside = [](double place, double start, double length, int zones) {
        length = std::min(length, 1 - start);
        const double past_edge = std::abs(place - start - length / 2) - std::max(length, 1.0 / zones) / 2;
        return std::clamp(0.5 - past_edge * zones, 0.0, 1.0);
    };
    return zone.area * inside(zone.x, x, width, statistics.columns) *
           inside(zone.y, y, height, statistics.rows);
}

}  // namespace clumen
