// The work that every contender is given.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <clumen/image/frame.h>

#include "tests/reference/image.h"

namespace clumen::bench {

struct Workload {
    enum class Kind { Basic, Filtered, Isp };

    Kind kind = Kind::Basic;
    std::string name;
    /// For clumen. Its output is `nv12`.
    std::string pipeline;
    /// In `rggb10`, with no padding.
    Frame input;
    /// The same samples as clumen gets them, which for `Isp` is packed.
    Frame own_input;

    /// "basic" is black level, white balance, demosaic, matrix and sRGB curve; "filtered" adds `blur` and
    /// `sharpen` with their defaults. "fast", "balanced" and "best" are the whole `isp` with its control
    /// loops, beside peers that still do only the basic chain.
    static Workload named(const std::string& name, int width, int height);
    static std::vector<std::string> names() { return {"basic", "filtered", "fast", "balanced", "best"}; }

    /// With `handler` put in before the curve.
    Workload with_stage(const std::string& handler) const;

    /// The peers' work in double precision, which but for `Isp` is clumen's too.
    reference::Image develop() const;
};

/// Black level, white balance and matrix as one step, from demosaiced codes to 16-bit linear RGB: three rows
/// of three factors and an offset. Peers use it, since each further step would cost them a pass.
std::array<std::array<float, 4>, 3> folded_matrix();

/// What `sharpen` does to luma, as a 3x3 filter over `sharpen_divisor`.
inline constexpr std::array<int, 9> sharpen_weights{-1, -2, -1, -2, 44, -2, -1, -2, -1};
inline constexpr int sharpen_divisor = 32;

/// How many inputs and outputs to rotate through, so that none is still in a GPU's cache when it comes round.
size_t ring_length(const FrameFormat& input);

}  // namespace clumen::bench
