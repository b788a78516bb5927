#include "modules/surround/scene.h"

#include <algorithm>

namespace clumen::surround {
namespace {

using namespace lens;

/// In radii of the bowl's floor. The wall must pass under the viewer at the least tilt.
constexpr double viewer_distance = 1.4;
constexpr double wall_steepness = 1.25;
constexpr double bowl_fov = 80;

/// As in cl_kernel/surround/vehicle.cl.
constexpr double body_height = 0.7;
constexpr double shadow_width = 0.3;

}  // namespace

Outline Outline::around(const Rig& rig) {
    Vec2 least{rig.cameras[0].position.x, rig.cameras[0].position.z};
    Vec2 most = least;
    for (const Camera& camera : rig.cameras) {
        least = {std::min(least.x, camera.position.x), std::min(least.y, camera.position.z)};
        most = {std::max(most.x, camera.position.x), std::max(most.y, camera.position.z)};
    }
    return {(least + most) * 0.5, (most - least) * 0.5 + Vec2{0.05, 0.3}};
}

double Outline::distance_to(Vec3 point) const {
    return std::max(std::abs(point.x - center.x) - half_size.x, std::abs(point.z - center.y) - half_size.y);
}

double Outline::reach(Vec3 from, Vec3 heading) const {
    const auto to_side = [](double offset, double half, double way) {
        return (half - std::copysign(1, way) * offset) / std::abs(way);
    };
    if (distance_to(from) >= 0) return 0;
    return std::min(to_side(from.x - center.x, half_size.x, heading.x),
                    to_side(from.z - center.y, half_size.y, heading.z));
}

Vec3 heading_of(const Camera& camera, const Outline& vehicle) {
    const Vec3 axis = camera.rotation * Vec3{0, 0, 1};
    // A camera that looks nearly straight down belongs to the side that it is on.
    const Vec3 outwards{(camera.position.x - vehicle.center.x) / vehicle.half_size.x, 0,
                        (camera.position.z - vehicle.center.y) / vehicle.half_size.y};
    const Vec3 heading = std::hypot(axis.x, axis.z) > 0.25 ? Vec3{axis.x, 0, axis.z} : outwards;
    return length(heading) > 0 ? normalized(heading) : Vec3{0, 0, 1};
}

Sight Eye::sight(Vec2 pixel) const {
    return {first.from + right.from * pixel.x + down.from * pixel.y,
            first.way + right.way * pixel.x + down.way * pixel.y};
}

std::optional<Vec2> Eye::pixel_of(Vec3 point) const {
    // Either the sights' starts differ or their ways do.
    const Vec3 x = right.from + right.way;
    const Vec3 y = down.from + down.way;
    const Vec3 parts =
        Matrix3{{x.x, y.x, first.way.x, x.y, y.y, first.way.y, x.z, y.z, first.way.z}}.inverse() *
        (point - first.from);
    if (right.way == Vec3{}) return Vec2{parts.x, parts.y};
    return parts.z > 0 ? std::optional(Vec2{parts.x, parts.y} * (1 / parts.z)) : std::nullopt;
}

std::vector<double> Eye::coefficients(Vec3 origin) const {
    std::vector<double> k;
    for (const auto& columns :
         {std::array{right.from, down.from, first.from - origin}, {right.way, down.way, first.way}})
        for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z})
            for (const Vec3& column : columns) k.push_back(column.*axis);
    return k;
}

Eye Viewer::eye(const Settings& settings) const {
    const Rotation turn =
        Rotation::from_angles({settings.number("pan"), in_bowl ? settings.number("tilt") : -90});
    const Vec3 forward = turn * Vec3{0, 0, 1};
    const double pixel =
        (in_bowl ? 2 * std::tan(radians(bowl_fov / 2)) : span) / size.width / settings.number("zoom");
    // From above, the sights are parallel.
    const auto change = [&](Vec3 axis) {
        return in_bowl ? Sight{{}, turn * axis * pixel} : Sight{turn * axis * pixel, {}};
    };
    Eye eye{{Vec3{vehicle.center.x, 0, vehicle.center.y} - forward * (viewer_distance * span / 2), forward},
            change({1, 0, 0}),
            change({0, 1, 0})};
    eye.first = eye.sight(Vec2{size.width - 1.0, size.height - 1.0} * -0.5);
    return eye;
}

Vec3 Viewer::surface(const Sight& sight) const {
    const double radius = span / 2;
    const double steepness = in_bowl ? wall_steepness / radius : 0;
    // The bowl is convex and the viewer is inside it, so Newton's method closes in from outside.
    double t = std::min(-sight.from.y / std::max(sight.way.y, 1e-3), 8 * radius);
    for (int round = 0; round < 20; ++round) {
        const Vec3 point = sight.from + sight.way * t;
        const Vec3 outwards{point.x - vehicle.center.x, 0, point.z - vehicle.center.y};
        const double out = std::max(length(outwards) - radius, 0.0);
        const double depth = steepness * out * out + point.y;
        if (depth < 1e-4) break;
        t -= depth /
             std::max(2 * steepness * out * dot(outwards, sight.way) / (out + radius) + sight.way.y, 1e-3);
    }
    return sight.from + sight.way * t;
}

std::vector<double> Viewer::vehicle_bounds(const Eye& eye) const {
    std::vector<double> bounds{1e9, 1e9, -1e9, -1e9};
    for (int corner = 0; corner < 8; ++corner) {
        const Vec2 reach = vehicle.half_size + Vec2{shadow_width, shadow_width};
        const auto pixel =
            eye.pixel_of({vehicle.center.x + (corner & 1 ? reach.x : -reach.x), corner & 2 ? -body_height : 0,
                          vehicle.center.y + (corner & 4 ? reach.y : -reach.y)});
        if (!pixel) return {-1e9, -1e9, 1e9, 1e9};
        bounds = {std::min(bounds[0], pixel->x), std::min(bounds[1], pixel->y), std::max(bounds[2], pixel->x),
                  std::max(bounds[3], pixel->y)};
    }
    return bounds;
}

}  // namespace clumen::surround
