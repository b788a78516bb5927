#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// `sigma` is in pixels. Edges are mirrored.
Planes gaussian_blur(Graph& graph, Planes planes, double sigma);

}  // namespace clumen
