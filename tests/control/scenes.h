// Pictures whose light and surfaces are known.
#pragma once

#include <algorithm>
#include <cmath>

#include "tests/reference/matrix.h"
#include "tests/support/frames.h"

namespace clumen::test {

/// The reflectance at a place from (0, 0) to (1, 1). Above 1, it is a lamp.
using Scene = std::function<ref::Triple(double x, double y)>;

inline Scene plain(const ref::Triple& colour) {
    return [=](double, double) { return colour; };
}

inline Scene grey(double level) {
    return plain({level, level, level});
}

/// `front`, shrunk into a rectangle of `back`.
inline Scene inset(const Scene& back, const Scene& front, double left, double top, double width,
                   double height) {
    return [=](double x, double y) {
        const double u = (x - left) / width;
        const double v = (y - top) / height;
        return u >= 0 && u < 1 && v >= 0 && v < 1 ? front(u, v) : back(x, y);
    };
}

/// Three rows of six colours, over a row of greys that starts with a white of 0.9.
inline ref::Triple chart(double x, double y) {
    const int column = static_cast<int>(6 * x);
    const int row = static_cast<int>(4 * y);
    ref::Triple colour;
    for (int c = 0; c < 3; ++c)
        colour[c] = row == 3 ? 0.9 * std::pow(0.6, column)
                             : (0.15 + 0.1 * row) * (1 + 0.7 * std::cos(column + 0.4 * row + 2.1 * c));
    return colour;
}

/// What a sensor makes of `scene`, where a white surface gives `light`.
inline Frame photograph(const Scene& scene, const ref::Triple& light, PixelFormat pixels = "rggb12",
                        int width = 512, int height = 192) {
    const double white = (1 << pixels.bits()) - 1;
    return paint({pixels, width, height}, [&](int, int x, int y) {
        const int c = x % 2 + y % 2;
        const double level = light[c] * scene(1.0 * (x | 1) / width, 1.0 * (y | 1) / height)[c];
        // A little dither, as a real sensor's noise gives.
        return std::min(std::floor(level * white + (x / 2 * 5 + y / 2 * 3) % 16 / 16.0), white);
    });
}

/// The angle, in degrees, by which `gains` leave a grey in `light` from neutral.
inline double colour_cast(const std::vector<double>& gains, const ref::Triple& light) {
    const ref::Triple seen{gains.at(0) * light[0], gains.at(1) * light[1], gains.at(2) * light[2]};
    const double cosine =
        (seen[0] + seen[1] + seen[2]) / std::hypot(seen[0], seen[1], seen[2]) / std::sqrt(3);
    return std::acos(std::min(cosine, 1.0)) * 180 / M_PI;
}

}  // namespace clumen::test
