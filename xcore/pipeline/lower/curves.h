#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// Linear light to `transfer`'s values, and back. A linear curve adds no stage.
Planes encode_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer);
Planes decode_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer);

}  // namespace clumen
