#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace clumen {

/// Scales the gains of a `ShadingGrid` so that they leave the centre's colour as it is, and the least is 1.
inline void normalise_shading(std::array<std::vector<double>, 3>& gains, int columns, int rows) {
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
