// Between frames and images: the "Values" and "Defaults" of docs/formats.md.
#pragma once

#include <string>

#include "tests/reference/layout.h"

namespace clumen::reference {

/// What the frame's codes mean. It is not turned upright.
Image decode(const Frame& frame);

/// The format in which `image` leaves a pipeline that is asked for `wanted`, which names the pixels at least.
FrameFormat output_format(const Image& image, const FrameFormat& wanted);

/// Converts `image` to `output_format(image, wanted)`. The codes are clipped, but not rounded.
Codes encode(const Image& image, const FrameFormat& wanted);

struct Difference {
    /// In codes; for floats, in 255ths. Infinite if the sizes differ or a sample is not a number.
    double worst = 0;
    /// The root mean square in the channel where it is greatest.
    double rms = 0;
    /// Where the worst is, and both values.
    std::string where;
};

/// Passes over expected samples that are NaN, which is how a reference says that either answer is right.
Difference difference(const Frame& actual, const Codes& expected);

}  // namespace clumen::reference
