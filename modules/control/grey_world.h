#pragma once

#include <array>

namespace clumen {

/// Gains for R, G and B that make a scene with these channel sums neutral on average. Green's is 1. A channel
/// with no light to go by is left as it is.
std::array<double, 3> grey_world_gains(const std::array<double, 3>& sums);

}  // namespace clumen
