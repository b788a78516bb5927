// What the peers need to know of the basic chain.
#pragma once

#include <array>

namespace clumen::bench {

/// In `rggb10`'s codes.
inline constexpr double black_level = 64;
inline constexpr double white_level = 1023;
inline constexpr std::array<double, 3> gains{1.9, 1, 1.6};
inline constexpr std::array<double, 9> color_matrix{1.6, -0.5, -0.1, -0.3, 1.5, -0.2, 0, -0.6, 1.6};

/// Black level, white balance and matrix as one step, from demosaiced codes to 16-bit linear RGB: three rows
/// of three factors and an offset. Peers use it, since each further step would cost them a pass.
std::array<std::array<float, 4>, 3> folded_matrix();

/// What `sharpen` does to luma, as a 3x3 filter over `sharpen_divisor`.
inline constexpr std::array<int, 9> sharpen_weights{-1, -2, -1, -2, 44, -2, -1, -2, -1};
inline constexpr int sharpen_divisor = 32;

}  // namespace clumen::bench
