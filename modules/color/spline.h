// Tone curves on the host, and their form for cl_kernel/color/spline.cl.
#pragma once

#include <functional>
#include <vector>

namespace clumen {

inline constexpr size_t spline_pieces = 8;
inline constexpr size_t spline_coefficients = 2 + 4 * spline_pieces;

/// Slopes are limited as by Fritsch and Carlson, so a rising curve never falls.
std::vector<double> fit_spline(const std::function<double(double)>& curve, double first, double last);

inline constexpr double shoulder_knee = 0.4;

inline double shoulder_bend(double peak) {
    return 1 / (1 - shoulder_knee) - 1 / (peak - shoulder_knee);
}

/// Leaves light under the knee alone, and bends the rest so that `peak` lands on 1.
double shoulder(double light, double peak);

}  // namespace clumen
