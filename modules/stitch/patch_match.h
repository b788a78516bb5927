// Finds the same detail on both sides of a strip.
#pragma once

#include "modules/stitch/strip.h"

namespace clumen::stitching {

/// All in a strip's columns and rows.
struct PatchMatch {
    /// Where the first side has it.
    double column = 0;
    double row = 0;
    /// From there to where the second has it.
    double along = 0;
    double across = 0;
    /// The inverse of that offset's covariance, up to a factor: along², along · across, across². Its greater
    /// eigenvalue is at most 1. A straight edge says nothing of movement along itself.
    std::array<double, 3> certainty{};
};

struct PatchSearch {
    /// How far to look, in steps.
    int reach = 3;
    /// Looks at one place along the seam in `parts`, so that the work can be spread over frames.
    int part = 0;
    int parts = 1;
};

/// Flat patches, and those that fit well at several offsets, give nothing.
std::vector<PatchMatch> match_patches(const Strip& strip, const PatchSearch& search);

}  // namespace clumen::stitching
