#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// A grid, and where in the picture its samples lie: maps from sample index to pixel position.
struct Lattice {
    Grid grid;
    AxisMap x;
    AxisMap y;
};

struct Resampling {
    Plane plane;
    Lattice from;
    Lattice to;
};

/// Does a warp that keeps rows and columns straight. A plane whose samples land on samples is copied exactly;
/// the others are filtered down columns and then along rows, through memory if they turn or shrink a lot.
Planes resample_straight(Graph& graph, const Warp& warp, const std::vector<Resampling>& jobs);

}  // namespace clumen
