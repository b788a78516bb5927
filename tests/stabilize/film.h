// Clips of a flat world through a camera whose motion is known. Luma is the world's texture, and chroma its
// coordinates, so any picture made from them says for itself where it looks.
#pragma once

#include "modules/lens/vector.h"
#include "tests/support/run.h"

namespace clumen::test {

using lens::Vec2;

inline constexpr Size film_size{192, 128};

/// The point of the world that frame `n` sees at a pixel, counted from the picture's centre.
using Camera = std::function<Vec2(int n, Vec2 pixel)>;
/// From 0 to 1, where frame `n` sees `world` at `pixel`.
using Scenery = std::function<double(int n, Vec2 world, Vec2 pixel)>;

/// Detail at every scale, and different for each `seed`.
double texture(Vec2 place, unsigned seed = 0);
/// The same shake for the same `n`, within `pixels` of rest.
Vec2 shake(int n, double pixels);
/// A camera that shakes, rolls a little, and pans by `pan` a frame.
Camera handheld(double pixels, Vec2 pan = {});

/// At 30 frames a second, with a little noise.
std::vector<Frame> film(int count, const Camera& camera, const Scenery& scenery = {});

/// Where in the world a frame looks, at a place from (-1, -1) to (1, 1).
Vec2 gaze(const Frame& frame, Vec2 place = {});
/// The RMS change of speed of the gaze, in pixels, over the four quadrants.
double jitter(std::span<const Frame> frames);
/// The share of `source`'s width that `result` shows.
double kept(const Frame& result, const Frame& source);
testing::AssertionResult no_empty_border(const std::vector<Frame>& frames);

}  // namespace clumen::test
