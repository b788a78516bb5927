#include "modules/stitch/cameras.h"

#include <algorithm>
#include <bit>

#include <clumen/base/text.h>

#include "modules/stitch/strip.h"

namespace clumen::stitching {

void check_camera_count(const Rig& rig) {
    if (rig.cameras.size() < 2 || rig.cameras.size() > most_cameras)
        fail(ErrorCode::InvalidArgument, "stitch takes 2 to {} cameras, but the rig has {} ({})",
             most_cameras, rig.cameras.size(), join(rig.names(), ", "));
}

double inside_by(const Camera& camera, Vec3 direction) {
    const lens::Lens& lens = camera.lens;
    const Vec3 ray = camera.rotation.inverse() * direction;
    const double widest = std::min(lens.fov / 2, lens.model == lens::Lens::Model::Pinhole ? 89.0 : 180.0);
    const double to_rim = widest * degree - lens::off_axis(ray);
    if (to_rim < 0) return to_rim;
    const Vec2 pixel = lens.project(ray) + Vec2{0.5, 0.5};
    const double to_edge = std::min({pixel.x, pixel.y, lens.width - pixel.x, lens.height - pixel.y});
    return std::clamp(to_edge / lens.pixels_per_radian().x, -1.0, to_rim);
}

double rim_angle(const Camera& camera) {
    const auto corner = camera.lens.unproject({0, 0});
    return corner ? lens::off_axis(*corner) : std::min(camera.lens.fov, 360.0) / 2 * degree;
}

int shrink_factor(const Rig& rig, double angle) {
    double pixels = 64;
    for (const Camera& camera : rig.cameras)
        pixels = std::min(pixels, camera.lens.pixels_per_radian().x * angle);
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(pixels, 1.0))));
}

Rig dual_fisheye(int width, int height, double fov) {
    const int half = width / 2;
    const lens::Lens lens = lens::Lens::equidistant(half, height, fov, half);
    return {{{.name = "front", .lens = lens, .shared = Camera::SharedFrame{width, height}},
             {.name = "back",
              .lens = lens,
              .shared = Camera::SharedFrame{width, height, width - half},
              .rotation = lens::Rotation::from_angles({.yaw = 180})}}};
}

}  // namespace clumen::stitching
