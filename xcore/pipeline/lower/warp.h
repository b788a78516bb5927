// Geometry stays pending on a picture until somebody needs its pixels, so consecutive maps resample once.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// The exact map that mirrors and turns a picture of this size.
Warp turn_warp(int width, int height, Orientation orientation);

/// Adds `warp` to the pending ones, and updates the size, Bayer order, siting and pixel aspect.
Picture defer_warp(Picture picture, Warp warp);

/// Adds the stages that do the pending warps.
Picture resolve_warps(Graph& graph, Picture picture);

}  // namespace clumen
