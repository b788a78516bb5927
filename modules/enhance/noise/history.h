#pragma once

#include "modules/enhance/noise/level.h"

namespace clumen::noise {

/// The mean of earlier frames.
struct History {
    Planes channels;
    /// For each 2x2 block, as a share of one frame's noise.
    Plane variance;
};

/// `history` with the frame `now` in it. Where they differ by more than noise, and at a `cut`, it starts
/// again.
History accumulate(Graph& graph, const Planes& now, History history, const Plane& cut, const Level& level);

/// Takes out some of the noise that is left in `history`, with a 3x3 filter.
Planes smooth_remainder(Graph& graph, const History& history, const Level& level);

}  // namespace clumen::noise
