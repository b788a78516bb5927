#include "modules/calibration/preview.h"

#include <algorithm>
#include <cmath>

#include <clumen/image/color_math.h>

namespace clumen::calibration {
namespace {

uint8_t srgb_code(double light) {
    return std::lround(255 * srgb_value(std::clamp(light, 0.0, 1.0)));
}

/// A block is 2x2 pixels of one colour.
void fill_block(const Frame& frame, int x, int y, const std::array<uint8_t, 3>& codes) {
    for (int part = 0; part < 4; ++part)
        std::ranges::copy(codes, frame.row(0, 2 * y + part / 2) + 3 * (2 * x + part % 2));
}

void draw_line(const Frame& frame, Point from, Point to, const std::array<uint8_t, 3>& codes) {
    const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y));
    for (int step = 0; step <= steps; ++step)
        fill_block(frame, static_cast<int>(std::lerp(from.x, to.x, 1.0 * step / steps) / 2),
                   static_cast<int>(std::lerp(from.y, to.y, 1.0 * step / steps) / 2), codes);
}

}  // namespace

Frame draw_patches(const RawPicture& picture, const std::vector<Patch>& patches,
                   const Development& development) {
    double brightest = 1e-6;
    for (const Patch& patch : patches) brightest = std::max(brightest, development(patch.mean)[1]);
    const double exposure = reference_colors()[white_patch][1] / brightest;

    Frame frame = Frame::allocate(FrameFormat{"rgb", 2 * picture.columns, 2 * picture.rows}.with_defaults());
    for (int y = 0; y < picture.rows; ++y) {
        for (int x = 0; x < picture.columns; ++x) {
            const auto [r, g, b] = development(picture.color(x, y));
            fill_block(frame, x, y,
                       {srgb_code(exposure * r), srgb_code(exposure * g), srgb_code(exposure * b)});
        }
    }
    for (const Patch& patch : patches) {
        std::array<uint8_t, 3> codes{};
        codes[patch.clipped ? 0 : 1] = 255;
        for (size_t side = 0; side < 4; ++side)
            draw_line(frame, patch.outline[side], patch.outline[(side + 1) % 4], codes);
    }
    return frame;
}

}  // namespace clumen::calibration
