#pragma once

#include "modules/enhance/noise/history.h"

namespace clumen::noise {

/// For each 8x8 block of `now`, how many pixels across and down from there it was in `before`, and how
/// precisely that is known. `before` is a clean copy of the previous frame. It finds motion of up to about 90
/// pixels.
Planes find_motion(Graph& graph, const Plane& now, const Plane& before, const Level& level);

/// `history`, with each block brought to where it is now.
History follow_motion(Graph& graph, const History& history, const Planes& motion);

}  // namespace clumen::noise
