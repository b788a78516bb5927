// The cameras' part of a surround view.
#pragma once

#include "modules/lens/rig_inputs.h"
#include "modules/surround/scene.h"

namespace clumen::surround {

/// R, G and B, from pictures in RGB or YUV that share one curve. Live settings come from `surround`'s.
Planes add_ground(Graph& graph, const lens::RigInputs& inputs, const Viewer& viewer, Filter filter);

}  // namespace clumen::surround
