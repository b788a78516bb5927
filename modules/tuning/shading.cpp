#include "modules/tuning/shading.h"

#include <cmath>

namespace clumen {

Bracket among_cells(double place, int cells) {
    if (cells == 1) return {};
    const double position = place * cells - 0.5;
    const double low = std::clamp(std::floor(position), 0.0, cells - 2.0);
    return {static_cast<size_t>(low), static_cast<size_t>(low) + 1, position - low};
}

double grid_gain(const ShadingGrid& grid, const std::vector<double>& gains, double x, double y) {
    const Bracket across = among_cells(x, grid.columns);
    const Bracket down = among_cells(y, grid.rows);
    const auto in_row = [&](size_t row) {
        return std::lerp(gains[row * grid.columns + across.low], gains[row * grid.columns + across.high],
                         across.share);
    };
    return std::lerp(in_row(down.low), in_row(down.high), down.share);
}

}  // namespace clumen
