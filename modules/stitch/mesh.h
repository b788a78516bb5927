// The device's work for a frame before it touches the panorama's pixels.
#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/stitch/seam.h"
#include "modules/stitch/thumbnail.h"

namespace clumen::stitching {

/// See cl_kernel/stitch/mesh.cl.
struct Mesh {
    /// Across and down the panorama. There is a node at each corner of each.
    double cells_x = 0;
    int cells_y = 0;
    Plane table;
    Plane weight, x, y, gain;
    /// For each of the picture's planes. Empty if there is only one band.
    Planes offsets;
};

/// For a panorama of `size`. `table` is from `write_table`.
Mesh add_mesh(Graph& graph, const Plane& table, const Grid& size, int cameras);

/// Blends `levels` bands along `seams`, and returns what that adds to Y, U and V at the mesh's nodes.
Planes add_band_offsets(Graph& graph, const Mesh& mesh, const std::vector<Thumbnail>& inputs,
                        const std::vector<Seam>& seams, int levels);

}  // namespace clumen::stitching
