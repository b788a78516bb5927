// The bend that `tone-curve` and `tonemap` give highlights.
#pragma once

#include <algorithm>

namespace clumen {

inline constexpr double shoulder_knee = 0.4;

inline double shoulder_bend(double peak) {
    return 1 / (1 - shoulder_knee) - 1 / (peak - shoulder_knee);
}

/// Leaves light under the knee alone, and bends the rest so that `peak` lands on 1.
inline double shoulder(double light, double peak) {
    const double over = std::max(light - shoulder_knee, 0.0);
    return light - over + over / (1 + over * shoulder_bend(peak));
}

}  // namespace clumen
