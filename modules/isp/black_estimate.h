#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// Where the estimate is among a handler's notes, as a value from 0 to 1.
inline constexpr const char* black_estimate_note = "black";

/// Estimates the black level of a mosaic whose own is unknown, from the darkest frame of the stream so far.
void estimate_black(Graph& graph, const Picture& mosaic);

}  // namespace clumen
