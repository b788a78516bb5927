// Small planes on their way to the host. For the other way, add a `HostPlanes` to the graph.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

struct Fetched {
    /// For a `HostStep`.
    Statistics statistics;
    std::vector<Grid> grids;

    /// The samples of plane `index`, row after row, out of what that step gets.
    std::vector<float> plane(std::span<const int64_t> words, size_t index = 0) const;
};

/// One to four planes, of any sizes.
Fetched fetch(Graph& graph, const Planes& planes);

}  // namespace clumen
