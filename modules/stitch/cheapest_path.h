// The search behind a seam: dynamic programming over both its place and the parallax there.
#pragma once

#include "modules/stitch/strip.h"

namespace clumen::stitching {

/// A seam may lie between any two pairs of a strip's rows.
inline constexpr int path_places = strip_rows / 2;
/// Shifts count whole steps from `least_shift`: -1° to 10.5°.
inline constexpr int path_shifts = 24;
inline constexpr int least_shift = -2;

using PlaceCosts = std::array<float, path_places>;
using KnotCosts = std::array<PlaceCosts, path_shifts>;

struct PathStep {
    int place = 0;
    int shift = 0;
};

/// One step for each knot, with the least sum of their costs and of those of moving from one to the next.
std::vector<PathStep> cheapest_path(const std::vector<KnotCosts>& costs, bool closed);

}  // namespace clumen::stitching
