#pragma once

#include "modules/enhance/noise/level.h"

namespace clumen::noise {

/// A plane of one sample: 1 in a stream's first frame, or if `now` is another scene than `before`, and else
/// 0. `moved` is `before` after whatever motion has been followed. It is decided on the device, so it holds
/// for the frame of the cut and the stream never waits for it.
Plane find_cut(Graph& graph, const Plane& now, const Plane& before, const Plane& moved, const Level& level);

}  // namespace clumen::noise
