// A made-up world with a photograph's statistics: detail at every scale, hard edges, and colours that drift.
#pragma once

#include <functional>

#include "bench/workload.h"
#include "tests/reference/sensor.h"

namespace clumen::bench {

/// sRGB values at a point in space, where one unit is about a pixel.
reference::Triple scene_at(double x, double y, double z = 0);

/// An sRGB picture of `color(x, y)`.
reference::Image paint(Size size, const std::function<reference::Triple(int, int)>& color);

/// The scene from straight ahead.
reference::Image flat_scene(Size size);

/// `image` as a frame of `wanted`'s pixels and colorimetry, with Gaussian noise of `sigma` codes.
Frame to_frame(const reference::Image& image, const FrameFormat& wanted, double sigma = 0, int seed = 1);

}  // namespace clumen::bench
