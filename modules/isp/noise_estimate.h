#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// Where the estimate is among a handler's notes.
inline constexpr const char* excess_noise_note = "excess";

/// Measures how many times its model's variance a mosaic's noise is, in the flattest parts of each frame.
/// `green_model` gives green's variance as a slope and an offset, and then the level of saturation.
void estimate_noise(Graph& graph, const Picture& mosaic, Coefficients green_model);

}  // namespace clumen
