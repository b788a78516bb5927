// Stages that the planner knows to be linear. It folds neighbours among them into one, on the host.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// `per_site` is a gain and an offset for each site of the 2x2 block.
Planes apply_gains(Graph& graph, std::string label, const Planes& planes, Coefficients per_site);

/// Applies one to three rows of a matrix to three planes, with `matrix_function` unless another is named.
Planes apply_matrix(Graph& graph, std::string label, const Planes& planes, Coefficients rows,
                    std::string_view function = {});

inline constexpr std::string_view gains_function = "gain_and_offset";
/// It passes over the factors that such a matrix lacks.
inline constexpr std::string_view from_yuv_function = "yuv_to_rgb";

/// The rows of a matrix as stages get them: each has three factors and then an offset.
std::vector<double> with_zero_offsets(std::vector<double> rows);

std::string matrix_function(size_t rows);

}  // namespace clumen
