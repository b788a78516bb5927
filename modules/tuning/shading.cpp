#include "modules/tuning/shading.h"

#include <algorithm>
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

std::array<double, 3> shading_gains(const Tuning& tuning, double x, double y, double aspect,
                                    double temperature) {
    std::array<double, 3> gains{1, 1, 1};
    const double r2 = (std::pow((2 * x - 1) * aspect, 2) + std::pow(2 * y - 1, 2)) / (aspect * aspect + 1);
    for (size_t colour = 0; colour < 3; ++colour) {
        if (const auto& grid = tuning.shading_grid) {
            const auto [low, high, share] = grid->gains.bracket(temperature);
            gains[colour] = std::max(
                1.0, std::lerp(grid_gain(*grid, grid->gains.knots[low].second[colour], x, y),
                               grid_gain(*grid, grid->gains.knots[high].second[colour], x, y), share));
        } else if (const auto& radial = tuning.shading_radial) {
            gains[colour] = 1 + r2 * ((*radial)[colour][0] + r2 * (*radial)[colour][1]);
        }
    }
    return gains;
}

void normalise_shading(std::array<std::vector<double>, 3>& gains, int columns, int rows) {
    double least = 1;
    for (std::vector<double>& channel : gains) {
        double centre = 0;
        for (const int y : {(rows - 1) / 2, rows / 2})
            for (const int x : {(columns - 1) / 2, columns / 2}) centre += channel[y * columns + x] / 4;
        for (double& gain : channel) least = std::min(least, gain /= centre);
    }
    for (std::vector<double>& channel : gains)
        for (double& gain : channel) gain /= least;
}

}  // namespace clumen
