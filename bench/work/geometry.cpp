// Lens correction, stabilisation and stitching.
#include <cmath>
#include <numbers>

#include <clumen/base/text.h>

#include "bench/peers/peers.h"
#include "bench/work/scene.h"

namespace clumen::bench {
namespace {

using std::numbers::pi;

/// From an equidistant fisheye to a pinhole of the same focal length.
Workload dewarping(Size size, bool cubic) {
    const double focal = 0.45 * size.width;
    const double x = (size.width - 1) / 2.0;
    const double y = (size.height - 1) / 2.0;
    return {
        .pipeline =
            formatted("dewarp lens-fov=180 lens-circle={0},{1},{2} camera-matrix={3},{3},{0},{1} method={4}",
                      x, y, focal * pi / 2, focal, cubic ? "bicubic" : "bilinear"),
        .clip = {to_frame(flat_scene(size), {.pixels = "i420", .color = {.siting = ChromaSiting::Center}})},
        .output = {"i420"},
        .peers = {opencv_remap(focal, cubic)}};
}

Workload stabilizing(Size size) {
    constexpr int margin = 32;
    const reference::Image wide = flat_scene({size.width + 2 * margin, size.height + 2 * margin});
    Workload work{.pipeline = "stabilize", .output = {"i420"}, .peers = {vidstab_peer()}};
    for (int frame = 0; frame < 12; ++frame) {
        const auto left = static_cast<int>(margin + 9 * std::sin(1.1 * frame) + frame);
        const auto top = static_cast<int>(margin + 7 * std::cos(1.7 * frame));
        const auto shaken = [&](int x, int y) {
            const auto at = [&](int channel) { return wide.planes[channel](x + left, y + top); };
            return reference::Triple{at(0), at(1), at(2)};
        };
        work.clip.push_back(to_frame(paint(size, shaken), work.output, 1, frame + 1));
    }
    return work;
}

/// Two lenses back to back, in one frame, to a panorama of the same size.
Workload stitching(Size size) {
    constexpr double fov = 200;
    const double radius = size.width / 4.0;
    const double distance = size.width / (2 * pi);
    const auto seen = [&](int x, int y) {
        const bool rear = x >= size.width / 2;
        const double u = x + 0.5 - (rear ? 3 : 1) * radius;
        const double v = y + 0.5 - size.height / 2.0;
        const double away = std::hypot(u, v);
        if (away > radius) return reference::Triple{};
        const double angle = away / radius * fov * pi / 360;
        const double spread = distance * std::sin(angle) / away;
        const double facing = rear ? -1 : 1;
        return scene_at(facing * u * spread, v * spread, facing * distance * std::cos(angle));
    };
    // v360 puts the right-hand lens at the centre.
    const std::string v360 =
        formatted("v360=dfisheye:e:ih_fov={0}:iv_fov={0}:w={1}:h={2}:yaw=180", fov, size.width, size.height);
    return {.pipeline = formatted("stitch fov={} width={} height={}", fov, size.width, size.height),
            .clip = {to_frame(paint(size, seen), {"i420"})},
            .output = {"i420", size.width, size.height},
            .peers = {ffmpeg_peer("v360", v360)}};
}

}  // namespace

std::vector<Recipe> geometry_recipes() {
    constexpr Size hd{1920, 1080};
    return {{"dewarp", hd, [](Size size) { return dewarping(size, false); }},
            {"dewarp-bicubic", hd, [](Size size) { return dewarping(size, true); }},
            {"stabilize", hd, stabilizing},
            {"stitch", {1920, 960}, stitching}};
}

}  // namespace clumen::bench
