#include "bench/work/scene.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/reference/frames.h"

namespace clumen::bench {
namespace {

/// From -1 to 1, at a corner of the lattice.
double corner(uint32_t x, uint32_t y, uint32_t z) {
    uint32_t hash = x * 0x9e3779b1 ^ y * 0x85ebca77 ^ z * 0xc2b2ae3d;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6d;
    return static_cast<int32_t>((hash ^ hash >> 12) * 0x297a2d39) * 0x1p-31;
}

double smooth_noise(double x, double y, double z, int wavelength) {
    const std::array place{x / wavelength, y / wavelength, z / wavelength + wavelength};
    std::array<int, 3> cell{};
    std::array<double, 3> share{};
    for (int axis = 0; axis < 3; ++axis) {
        cell[axis] = static_cast<int>(std::floor(place[axis]));
        const double t = place[axis] - cell[axis];
        share[axis] = t * t * (3 - 2 * t);
    }
    const auto row = [&](int j, int k) {
        const double left = corner(cell[0], cell[1] + j, cell[2] + k);
        return left + (corner(cell[0] + 1, cell[1] + j, cell[2] + k) - left) * share[0];
    };
    const auto layer = [&](int k) { return std::lerp(row(0, k), row(1, k), share[1]); };
    return share[2] == 0 ? layer(0) : std::lerp(layer(0), layer(1), share[2]);
}

}  // namespace

reference::Triple scene_at(double x, double y, double z) {
    const auto noise = [&](int wavelength) { return smooth_noise(x, y, z, wavelength); };
    const double edges = std::clamp(30 * (noise(47) + 0.3 * noise(13)), -1.0, 1.0);
    const double light = 0.42 + 0.18 * noise(301) + 0.12 * edges + 0.04 * noise(5);
    const double warm = 0.2 * noise(211) + 0.04 * edges;
    const double green = 0.1 * noise(127);
    const auto clip = [](double value) { return std::clamp(value, 0.0, 1.0); };
    return {clip(light + warm - green), clip(light + green), clip(light - warm - green)};
}

reference::Image paint(Size size, const std::function<reference::Triple(int, int)>& color) {
    reference::Image image{.model = ColorModel::Rgb,
                           .planes = std::vector(3, reference::Plane{size.width, size.height}),
                           .color = FrameFormat{"rgb", size.width, size.height}.with_defaults().color,
                           .origin = ColorModel::Rgb};
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int channel = 0; const double value : color(x, y))
                image.planes[channel++].samples.push_back(value);
    return image;
}

reference::Image flat_scene(Size size) {
    return paint(size, [](int x, int y) { return scene_at(x, y); });
}

Frame to_frame(const reference::Image& image, const FrameFormat& wanted, double sigma, int seed) {
    Frame frame = Frame::allocate(reference::output_format(image, wanted));
    reference::Codes codes = reference::encode(image, wanted);
    std::minstd_rand random(seed);
    std::normal_distribution<double> noise;
    const double white = std::ldexp(1, wanted.pixels.bits()) - 1;
    if (sigma > 0)
        for (reference::Plane& plane : codes)
            for (double& code : plane.samples) code = std::clamp(code + sigma * noise(random), 0.0, white);
    reference::write_codes(codes, frame);
    return frame;
}

}  // namespace clumen::bench
