#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// Halves, by averaging, each axis that `subsampling` halves and `plane` does not.
Plane block_means(Graph& graph, const Plane& plane, Subsampling subsampling, std::string label);

/// Whether subsampled samples lie midway between their pixels along each axis, or else on the first.
inline bool centred_x(ChromaSiting siting) {
    return siting != ChromaSiting::Left && siting != ChromaSiting::TopLeft;
}
inline bool centred_y(ChromaSiting siting) {
    return siting != ChromaSiting::Top && siting != ChromaSiting::TopLeft;
}

/// The part of `resample_chroma` that needs no neighbouring block: halving along axes with centred siting.
Planes average_centred_axes(Graph& graph, Planes planes, Subsampling subsampling, ChromaSiting siting);

/// Moves planes from their own subsampling, sited as `from`, to `subsampling`, sited as `to`.
Planes resample_chroma(Graph& graph, Planes planes, ChromaSiting from, Subsampling subsampling,
                       ChromaSiting to);

}  // namespace clumen
