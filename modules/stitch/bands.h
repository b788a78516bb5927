// Blends two pictures in bands, each over a width that suits its wavelength (Burt and Adelson, 1983).
//
// With D the first picture less the second, L its Laplacian pyramid and M the Gaussian pyramid of the first's
// share m, the blend is m (first + F) + (1 - m) (second + S), where F collapses (M - 1) L and S collapses M L
// over all levels but the finest. So only one pyramid is needed, F and S are smooth and small, and a pixel
// reads just the pictures that have a share in it.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen::stitching {

/// The finest level that is blended here. All planes share one grid, with one sample to a block.
struct BandLevel {
    /// Of each channel, times `coverage`.
    Planes differences;
    /// 1 where both pictures can be compared, and 0 where they cannot. The bands are empty there.
    Plane coverage;
    /// The first picture's share.
    Plane mask;
};

/// F and S, by channel, on the level's grid.
struct BandOffsets {
    Planes first;
    Planes second;
};

BandOffsets blend_bands(Graph& graph, const BandLevel& level, int levels);

}  // namespace clumen::stitching
