// The picture of the vehicle from above, with its front at the top.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "modules/lens/vector.h"

namespace clumen::surround {

struct Sprite {
    /// R, G, B and alpha, premultiplied.
    using Pixel = std::array<float, 4>;

    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    /// A plain car, of this width and length in metres.
    static Sprite drawn(lens::Vec2 size, double pixels_per_metre);
    /// Throws `BadData`, or `Unsupported` in a build without libpng.
    static Sprite load_png(const std::filesystem::path& file);

    /// By the mean of whole squares, to no less than `least_width`.
    Sprite shrunk(double least_width) const;
    /// With an empty pixel all round, as cl_kernel/surround/vehicle.cl reads it.
    std::vector<float> table() const;
    /// Of its rim, which is what the vehicle's sides are painted.
    std::array<double, 3> rim_color() const;
};

}  // namespace clumen::surround
