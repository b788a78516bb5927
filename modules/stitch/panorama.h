#pragma once

#include "modules/stitch/mesh.h"

namespace clumen::stitching {

/// The planes of a panorama of `size`, like those of `pictures`, which are by input and all alike.
Planes add_panorama(Graph& graph, const Rig& rig, const std::vector<Picture>& pictures, const Mesh& mesh,
                    const Grid& size, bool cubic);

}  // namespace clumen::stitching
