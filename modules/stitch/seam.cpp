#include "modules/stitch/seam.h"

#include <bit>

#include <clumen/base/text.h>

namespace clumen::stitching {
namespace {

constexpr double knot_angle = knot_columns * strip_step;
// NOLINTNEXTLINE(bugprone-incorrect-roundings): lround is not constexpr.
constexpr int knots_round = static_cast<int>(360 * degree / knot_angle + 0.5);
/// A seam runs on for this many knots past where a third camera takes over, since that one's seams move too.
constexpr int overrun = 3;

Vec3 axis_of(const Camera& camera) {
    return camera.rotation * Vec3{0, 0, 1};
}

/// Whether the pair both see `direction`, and no other camera that does is nearer to it.
bool meet_at(const Rig& rig, std::array<int, 2> pair, Vec3 direction) {
    const double own = angle_between(axis_of(rig.cameras[pair[0]]), direction);
    for (int index = 0; index < std::ssize(rig.cameras); ++index) {
        const Camera& camera = rig.cameras[index];
        const bool sees = inside_by(camera, direction) > 0;
        if (index == pair[0] || index == pair[1]
                ? !sees
                : sees && angle_between(axis_of(camera), direction) < own + degree)
            return false;
    }
    return true;
}

std::optional<Seam> seam_between(const Rig& rig, std::array<int, 2> pair) {
    const Vec3 apart = axis_of(rig.cameras[pair[0]]) - axis_of(rig.cameras[pair[1]]);
    if (length(apart) < 5 * degree) return {};
    Seam seam{.cameras = pair, .across = normalized(apart), .knots = knots_round, .closed = true};
    seam.middle =
        normalized(cross(std::abs(seam.across.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}, seam.across));
    seam.along = cross(seam.across, seam.middle);
    const auto at_knot = [&](double knot) {
        return seam.direction((knot + 0.5) * knot_columns - 0.5, middle_row);
    };

    std::vector<int> met;
    for (int knot = 0; knot < knots_round; ++knot)
        if (meet_at(rig, pair, at_knot(knot))) met.push_back(knot);
    if (met.size() < 3) return {};
    // The arc is all but the longest gap.
    met.push_back(met.front() + knots_round);
    int gap = 0;
    int start = 0;
    for (size_t i = 1; i < met.size(); ++i) {
        if (met[i] - met[i - 1] - 1 <= gap) continue;
        gap = met[i] - met[i - 1] - 1;
        start = met[i];
    }
    if (gap <= 8 * overrun) return seam;
    seam.middle = at_knot(start + (knots_round - gap - 1) / 2.0);
    seam.along = cross(seam.across, seam.middle);
    seam.knots = knots_round - gap + 2 * overrun;
    seam.closed = false;
    return seam;
}

}  // namespace

Vec3 Seam::direction(double column, double row) const {
    const double u = (column + 0.5 - knots * knot_columns / 2.0) * strip_step;
    const double v = (row - middle_row) * strip_step;
    return (middle * std::cos(u) + along * std::sin(u)) * std::cos(v) + across * std::sin(v);
}

void check_camera_count(const Rig& rig) {
    if (rig.cameras.size() < 2 || rig.cameras.size() > most_cameras)
        fail(ErrorCode::InvalidArgument, "stitch takes 2 to {} cameras, but the rig has {} ({})",
             most_cameras, rig.cameras.size(), join(rig.names(), ", "));
}

std::vector<Seam> find_seams(const Rig& rig) {
    std::vector<Seam> seams;
    for (int first = 0; first < std::ssize(rig.cameras); ++first)
        for (int second = first + 1; second < std::ssize(rig.cameras); ++second)
            if (const auto seam = seam_between(rig, {first, second})) seams.push_back(*seam);
    return seams;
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
