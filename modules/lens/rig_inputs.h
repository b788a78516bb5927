#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/lens/rig.h"

namespace clumen::lens {

struct RigInputs {
    /// With each camera fitted to its input's size.
    Rig rig;
    /// By `Camera::input`.
    std::vector<Picture> pictures;
};

/// `first`, and as many more of the pipeline's inputs as `rig` needs, converted to what `accepts` says.
/// Throws, naming the camera, if its input is missing or has another shape.
RigInputs take_rig_inputs(Graph& graph, Picture first, Rig rig, const Accepts& accepts);

}  // namespace clumen::lens
