#include "tools/calibrate_stitch.h"

namespace clumen::cli {
namespace {

using namespace stitching;

constexpr int preview_width = 2048;
constexpr int preview_height = preview_width / 2;

using Color = std::array<uint8_t, 3>;

Color mean_color(const Rig& rig, const std::vector<Frame>& frames, Vec3 direction) {
    std::array<int, 3> sum{};
    int count = 0;
    for (const Camera& camera : rig.cameras) {
        if (!camera.lens.sees(camera.rotation.inverse() * direction)) continue;
        const Frame& frame = frames[camera.input];
        const Vec2 place = camera.project(direction);
        const auto nearest = [](double at, int size) {
            return std::clamp(static_cast<int>(std::lround(at)), 0, size - 1);
        };
        const uint8_t* rgb = frame.row(0, nearest(place.y, frame.format().height)) +
                             3 * nearest(place.x, frame.format().width);
        for (int c = 0; c < 3; ++c) sum[c] += rgb[c];
        ++count;
    }
    Color color{};
    for (int c = 0; c < 3 && count > 0; ++c) color[c] = static_cast<uint8_t>(sum[c] / count);
    return color;
}

void draw_dot(const Frame& panorama, Vec3 direction, int radius, const Color& color) {
    const double turns = std::atan2(direction.x, direction.z) / (360 * degree) + 1.5;
    const double down = std::atan2(direction.y, std::hypot(direction.x, direction.z)) / (180 * degree) + 0.5;
    const int x = static_cast<int>(turns * preview_width);
    const int y = static_cast<int>(down * preview_height);
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, preview_height - 1); ++row)
        for (int column = x - radius; column <= x + radius; ++column)
            std::ranges::copy(color, panorama.row(0, row) + 3 * (column % preview_width));
}

}  // namespace

Frame draw_stitch(const Rig& rig, const std::vector<Frame>& frames, std::span<const Seam> seams,
                  std::span<const Match> matches) {
    Frame panorama = Frame::allocate(FrameFormat{"rgb", preview_width, preview_height}.with_defaults());
    for (int y = 0; y < preview_height; ++y) {
        const double down = ((y + 0.5) / preview_height - 0.5) * 180 * degree;
        for (int x = 0; x < preview_width; ++x) {
            const double round = ((x + 0.5) / preview_width - 0.5) * 360 * degree;
            const Vec3 direction{std::cos(down) * std::sin(round), std::sin(down),
                                 std::cos(down) * std::cos(round)};
            std::ranges::copy(mean_color(rig, frames, direction), panorama.row(0, y) + 3 * x);
        }
    }
    for (const Seam& seam : seams)
        for (int column = 0; column < seam.knots * knot_columns; column += 2)
            draw_dot(panorama, seam.direction(column, middle_row), 0, {255, 255, 0});
    for (const Match& match : matches) {
        const auto from = rig.cameras[match.cameras[0]].unproject(match.pixels[0]);
        const auto to = rig.cameras[match.cameras[1]].unproject(match.pixels[1]);
        if (!from || !to) continue;
        const bool good = fits(rig, match);
        const Color color = good ? Color{0, 255, 0} : Color{255, 0, 0};
        draw_dot(panorama, *from, 2, color);
        for (int step = 0; step <= 32 && !good; ++step)
            draw_dot(panorama, *from + (*to - *from) * (step / 32.0), 0, color);
    }
    return panorama;
}

}  // namespace clumen::cli
