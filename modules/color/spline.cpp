#include "modules/color/spline.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace clumen {

std::vector<double> fit_spline(const std::function<double(double)>& curve, double first, double last) {
    constexpr size_t pieces = spline_pieces;
    const double step = (last - first) / pieces;
    const auto at = [&](double place) { return curve(first + place * step); };
    std::array<double, pieces + 1> values{};
    std::array<double, pieces + 1> slopes{};
    for (size_t i = 0; i <= pieces; ++i) values[i] = at(1.0 * i);
    for (size_t i = 0; i <= pieces; ++i) {
        const double before = std::max(i - 0.25, 0.0);
        const double after = std::min<double>(i + 0.25, pieces);
        slopes[i] = (at(after) - at(before)) / (after - before);
        if (i > 0) slopes[i] = std::min(slopes[i], 3 * std::abs(values[i] - values[i - 1]));
        if (i < pieces) slopes[i] = std::min(slopes[i], 3 * std::abs(values[i + 1] - values[i]));
    }

    // A hair short, so that the last place falls in the last piece.
    const double scale = (1 - 1e-6) / step;
    std::vector k{scale, -first * scale};
    k.resize(spline_coefficients);
    for (size_t i = 0; i < pieces; ++i) {
        const double rise = values[i + 1] - values[i];
        k[2 + i] = values[i];
        k[2 + pieces + i] = slopes[i];
        k[2 + 2 * pieces + i] = 3 * rise - 2 * slopes[i] - slopes[i + 1];
        k[2 + 3 * pieces + i] = slopes[i] + slopes[i + 1] - 2 * rise;
    }
    return k;
}

}  // namespace clumen
