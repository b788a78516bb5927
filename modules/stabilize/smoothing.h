#pragma once

#include <span>
#include <vector>

#include "modules/stabilize/motion.h"

namespace clumen::stabilize {

/// A correction `c` keeps within it if the dot product of `normal` and `c` is at most `distance`.
struct Wall {
    Motion normal;
    double distance = 0;
    /// What the square of a trespass costs, against that of an acceleration.
    double hardness = 300;
};

/// One frame of a path.
struct Waypoint {
    /// The correction that would hold the steady camera at rest. The rest of a correction moves it.
    Motion still;
    std::vector<Wall> walls;
};

/// The corrections with the least sum of their squares and of `stiffness` times the squares of the steady
/// camera's accelerations: a Whittaker smoother, between walls that yield by a small fraction of a pixel. A
/// steady pan is left as it is. `past` is where that camera was in up to two frames before.
std::vector<Motion> smooth_path(std::span<const Motion> past, std::span<const Waypoint> waypoints,
                                double stiffness);

}  // namespace clumen::stabilize
