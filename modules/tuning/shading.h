#pragma once

#include "modules/tuning/tuning.h"

namespace clumen {

/// Takes places on a sensor to places on the sensor. Both run from 0 to 1.
struct SensorView {
    struct Axis {
        double start = 0;
        double length = 1;

        double operator()(double place) const { return start + place * length; }
    };

    /// The sensor's width over its height.
    double aspect = 1;
    /// Of the picture. If it is `transposed`, its x runs down the sensor.
    Axis x;
    Axis y;
    bool transposed = false;

    std::array<double, 2> operator()(double across, double down) const {
        return transposed ? std::array{y(down), x(across)} : std::array{x(across), y(down)};
    }
};

/// Where `place`, from 0 to 1, falls among the centres of equal cells. Past the outer centres, `share` leaves
/// 0..1, so that a slope carries on to the edge.
Bracket among_cells(double place, int cells);

/// One colour's gain, from its `columns * rows` of a grid, at a place from (0, 0) to (1, 1).
double grid_gain(const ShadingGrid& grid, const std::vector<double>& gains, double x, double y);

/// The gains of red, green and blue that even out the lens at a place from (0, 0) to (1, 1), on a sensor
/// whose width over its height is `aspect`.
std::array<double, 3> shading_gains(const Tuning& tuning, double x, double y, double aspect,
                                    double temperature);

/// Scales the gains of a `ShadingGrid` so that they leave the centre's colour as it is, and the least is 1.
void normalise_shading(std::array<std::vector<double>, 3>& gains, int columns, int rows);

}  // namespace clumen
