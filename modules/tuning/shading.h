#pragma once

#include "modules/tuning/tuning.h"

namespace clumen {

/// Where `place`, from 0 to 1, falls among the centres of equal cells. Past the outer centres, `share` leaves
/// 0..1, so that a slope carries on to the edge.
Bracket among_cells(double place, int cells);

/// One colour's gain, from its `columns * rows` of a grid, at a place from (0, 0) to (1, 1).
double grid_gain(const ShadingGrid& grid, const std::vector<double>& gains, double x, double y);

/// The gains of red, green and blue that even out the lens at a place from (0, 0) to (1, 1), in a picture
/// whose width over its height is `aspect`.
std::array<double, 3> shading_gains(const Tuning& tuning, double x, double y, double aspect,
                                    double temperature);

}  // namespace clumen
