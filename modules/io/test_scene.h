#pragma once

#include <array>

namespace clumen::io {

using Rgb = std::array<float, 3>;

/// A scene for judging a camera: a 24-patch colour chart, slanted edges, a spoked target, and grey and hue
/// ramps, in front of a landscape. It fits itself to any size.
class TestScene {
public:
    static constexpr int patch_count = 24;

    TestScene(int width, int height);

    /// What a pixel sees under white light, in linear sRGB. Edges are as soft as a good lens leaves them.
    Rgb color(int x, int y) const;

    /// Patches count along the chart's four rows; the last is greys, from white to black.
    static Rgb patch_color(int patch);
    std::array<int, 2> patch_center(int patch) const;

private:
    float center_x_;
    float center_y_;
    float pixels_per_unit_;
};

}  // namespace clumen::io
