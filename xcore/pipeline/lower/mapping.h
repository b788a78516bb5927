#pragma once

#include <clumen/pipeline/lower/resample.h>

namespace clumen {

/// Resamples once through `warps`, of which some have a map function. `whole` is their composition.
Planes resample_mapped(Graph& graph, const std::vector<Warp>& warps, const Warp& whole,
                       const std::vector<Resampling>& jobs);

}  // namespace clumen
