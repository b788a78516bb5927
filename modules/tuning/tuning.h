// What is known of one sensor and lens. docs/tuning.md describes its files.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "modules/tuning/piecewise_linear.h"

namespace clumen {

/// Kelvin, where nothing says what the light is.
inline constexpr double usual_temperature = 5000;

/// At a gain of 1, a sample `x` from 0 (black) to 1 (white) has the variance `shot * x + read^2`. A gain
/// multiplies both `shot` and `read`.
struct NoiseModel {
    double shot = 0;
    double read = 0;

    bool operator==(const NoiseModel&) const = default;
};

/// Gains of at least 1 that even out a lens, at the centres of equal cells that cover the picture.
struct ShadingGrid {
    int columns = 0;
    int rows = 0;
    /// By temperature: for red, green and blue, `columns * rows` gains by rows.
    PiecewiseLinear<std::array<std::vector<double>, 3>> gains;

    bool operator==(const ShadingGrid&) const = default;
};

/// Any part may be missing. Parameters beat it, and it beats what the input says of itself.
struct Tuning {
    /// For red, green beside red, green beside blue, and blue, as a part of 2^bits: 64 at 10 bits is 1/16.
    std::optional<std::array<double, 4>> black_level;
    /// On the same scale.
    std::optional<double> white_level;
    std::optional<NoiseModel> noise;

    std::optional<ShadingGrid> shading_grid;
    /// The grid was not measured in any one mode of the sensor, so it may cover more than a picture does.
    bool shading_spans_sensor = false;
    /// Or, for red, green and blue: the gain is 1 + a r^2 + b r^4, where r is 1 in the corners.
    std::optional<std::array<std::array<double, 2>, 3>> shading_radial;

    /// By temperature: grey's R/G and B/G, whose reciprocals are the gains. One knot fixes the gains.
    PiecewiseLinear<std::array<double, 2>> white_curve;
    /// By temperature: white-balanced camera RGB to linear sRGB, by rows.
    PiecewiseLinear<std::array<double, 9>> color_matrices;
    /// From linear light to values for display, both from 0 to 1.
    PiecewiseLinear<> tone_curve;

    /// For red, green and blue: the part of `black_level` that is stray light. Files keep the two apart.
    std::array<double, 3> flare{};

    bool operator==(const Tuning&) const = default;
};

}  // namespace clumen
