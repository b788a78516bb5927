// Frames to put in, and judgements of those that come out.
#pragma once

#include <functional>

#include <gtest/gtest.h>

#include "tests/reference/frames.h"

namespace clumen {

namespace ref = reference;

void PrintTo(const FrameFormat& frame, std::ostream* stream);

}  // namespace clumen

namespace clumen::test {

/// From 0 to 1, the same for the same numbers.
inline double hashed(unsigned a, unsigned b, unsigned c) {
    uint32_t bits = 374761393U * a + 668265263U * b + 2246822519U * c;
    bits = (bits ^ bits >> 13) * 1274126177U;
    return (bits ^ bits >> 16) / 4294967296.0;
}

/// Rows `padding` bytes longer than they need be, in memory that has a margin all round and is full of a
/// pattern, so that `only_pixels_written` can tell what was touched. Odd padding also misaligns the planes.
Frame poisoned_frame(const FrameFormat& frame, int padding = 0);
testing::AssertionResult only_pixels_written(const Frame& poisoned);

/// A poisoned frame whose samples are `code(channel, x, y)`, with channels in the model's order.
Frame paint(const FrameFormat& frame, const std::function<double(int, int, int)>& code, int padding = 0);
Frame flat_frame(const FrameFormat& frame, const std::vector<double>& codes);
/// Noise over the whole range of codes: any sample read from the wrong place shows.
Frame random_frame(const FrameFormat& frame, unsigned seed = 1, int padding = 0);
/// Noise in linear RGB, from 0.2 to 0.8 of the light's own colour.
ref::Image lit_scene(int width, int height, const std::array<double, 3>& light, unsigned seed = 1);
/// `image` as a pipeline would write it.
Frame to_frame(const ref::Image& image, const FrameFormat& wanted, int padding = 0);

/// How far a sample may lie from the reference's unrounded value.
struct Tolerance {
    double codes = 1;
    /// Else the codes are on the 8-bit scale, whatever the frame's depth.
    bool at_own_depth = false;
};
/// The nearest code, give or take single precision.
inline constexpr Tolerance rounding{0.53, true};

/// Passes if `actual` is what a pipeline makes of `expected` when asked for `wanted`, tags included.
testing::AssertionResult matches(const Frame& actual, const ref::Image& expected, const FrameFormat& wanted,
                                 Tolerance tolerance = {});
/// Passes if two frames of one format differ by no more than `tolerance`, which is nothing unless given.
testing::AssertionResult same_pixels(const Frame& actual, const Frame& expected, Tolerance tolerance = {0});

}  // namespace clumen::test
