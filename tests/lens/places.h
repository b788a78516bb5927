// A picture whose pixels hold their own places shows, once warped, where each came from.
#pragma once

#include <cstring>

#include "modules/lens/vector.h"
#include "tests/support/run.h"

namespace clumen::test {

/// Red is x, green is y, and alpha is 1.
inline Frame places_frame(int width, int height) {
    Frame frame = Frame::allocate(FrameFormat{"rgbaf32", width, height}.with_defaults());
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const std::array<float, 4> pixel{1.0F * x, 1.0F * y, 0, 1};
            std::memcpy(frame.row(0, y) + sizeof pixel * x, pixel.data(), sizeof pixel);
        }
    return frame;
}

/// Nothing where the picture is empty.
inline std::optional<lens::Vec2> place_at(const Frame& frame, int x, int y) {
    std::array<float, 4> pixel{};
    std::memcpy(pixel.data(), frame.row(0, y) + sizeof pixel * x, sizeof pixel);
    return pixel[3] > 0.5F ? std::optional(lens::Vec2{pixel[0], pixel[1]}) : std::nullopt;
}

/// In pixels. Where a view shrinks the picture, the widened filter's centre of mass is itself up to 0.09 off
/// along each axis.
inline constexpr double when_shrunk = 0.14;

/// Passes if each pixel of `warped` came from `expected(x, y)` in a `places_frame` of size `input`, and is
/// empty where that is outside. The input's rim, where the filter is cut off, may be either.
inline testing::AssertionResult came_from(const Frame& warped, Size input,
                                          const std::function<lens::Vec2(int, int)>& expected,
                                          double tolerance = 0.1) {
    constexpr double rim = 6;
    int checked = 0;
    for (int y = 0; y < warped.format().height; ++y)
        for (int x = 0; x < warped.format().width; ++x) {
            const lens::Vec2 want = expected(x, y);
            const double inside =
                std::min({want.x, want.y, input.width - 1 - want.x, input.height - 1 - want.y});
            const auto got = place_at(warped, x, y);
            checked += inside > rim;
            if (inside > rim ? !got || length(*got - want) > tolerance : inside < -1 && got)
                return testing::AssertionFailure()
                       << "(" << x << ", " << y << ") came from (" << got.value_or(lens::Vec2{NAN, NAN}).x
                       << ", " << got.value_or(lens::Vec2{NAN, NAN}).y << "), not (" << want.x << ", "
                       << want.y << ")";
        }
    if (checked < warped.format().width * warped.format().height / 10)
        return testing::AssertionFailure() << "only " << checked << " pixels show the input";
    return testing::AssertionSuccess();
}

}  // namespace clumen::test
