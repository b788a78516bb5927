#pragma once

#include <clumen/pipeline/lower/convert.h>

namespace clumen::stitching {

/// One sample to a block, so that a stage's lanes are neighbours and its code is there only once.
inline Grid sample_grid(int columns, int rows) {
    return {2 * columns, 2 * rows, {1, 1}};
}

inline Plane flat_plane(Graph& graph, const Grid& grid, int value) {
    Stage stage = core_stage({}, "fill_value");
    stage.grid = grid;
    stage.constants = {value};
    return graph.add(std::move(stage)).front();
}

/// `picture` with the colour model, curve, matrix and chroma of `first`, so that their planes can be mixed.
inline Picture made_like(Graph& graph, Picture picture, const Picture& first) {
    picture = to_light(graph, std::move(picture), first.color.transfer, first.color.primaries);
    if (first.model == ColorModel::Rgb) return to_rgb(graph, std::move(picture));
    if (first.model == ColorModel::Gray) return to_gray(graph, std::move(picture), first.color.matrix);
    return to_yuv(graph, std::move(picture), first.color.matrix, first.planes[1].grid.subsampling,
                  first.color.siting);
}

}  // namespace clumen::stitching
