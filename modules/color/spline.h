// Tone curves in the form of cl_kernel/color/spline.cl.
#pragma once

#include <functional>
#include <vector>

namespace clumen {

inline constexpr size_t spline_pieces = 8;
inline constexpr size_t spline_coefficients = 2 + 4 * spline_pieces;

/// Slopes are limited as by Fritsch and Carlson, so a rising curve never falls.
std::vector<double> fit_spline(const std::function<double(double)>& curve, double first, double last);

}  // namespace clumen
