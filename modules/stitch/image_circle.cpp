#include "modules/stitch/image_circle.h"

#include "modules/common/least_squares.h"

namespace clumen::stitching {
namespace {

constexpr int spokes = 96;

/// Where a spoke from the lens's centre leaves the picture.
struct RimPoint {
    Vec2 outward;
    double radius;
};

/// The outermost steep fall into darkness, as near to `radius` as a rough rig may be.
std::optional<double> rim_along(const Camera& camera, const SmallPlane& luma, Vec2 outward, double radius) {
    constexpr float darkest_scene = 0.1F;
    const double step = luma.factor;
    const auto at = [&](double distance) {
        const Vec2 own = camera.lens.center + outward * distance + Vec2{0.5, 0.5};
        const Vec2 small = (own + camera.origin()) * (1 / step);
        const bool inside = own.x >= 0 && own.y >= 0 && own.x < camera.lens.width &&
                            own.y < camera.lens.height && small.x < luma.width && small.y < luma.height;
        return inside ? luma.samples[static_cast<int>(small.y) * luma.width + static_cast<int>(small.x)]
                      : NAN;
    };
    for (int index = 0; index * step < 0.18 * radius; ++index) {
        const double distance = 1.06 * radius - index * step;
        const float within = at(distance - 3 * step);
        const float without = at(distance + 3 * step);
        // Going inwards, this is the first place that is over half way up.
        if (within > darkest_scene && without < 0.35F * within && at(distance) > (within + without) / 2)
            return distance;
    }
    return {};
}

}  // namespace

std::optional<Vec2> circle_center(const Camera& camera, const SmallPlane& luma) {
    if (camera.lens.model == lens::Lens::Model::Pinhole || camera.lens.fov >= 360) return {};
    const double half = camera.lens.fov / 2 * degree;
    const double radius =
        length(camera.lens.project({std::sin(half), 0, std::cos(half)}) - camera.lens.center);
    if (!(radius < 2.0 * camera.lens.width)) return {};
    std::vector<RimPoint> rim;
    for (int spoke = 0; spoke < spokes; ++spoke) {
        const Vec2 outward{std::cos(spoke * 360 * degree / spokes), std::sin(spoke * 360 * degree / spokes)};
        if (const auto found = rim_along(camera, luma, outward, radius)) rim.push_back({outward, *found});
    }

    // A circle that is a little off centre has a radius of r + shift · outward.
    const auto errors_at = [&](const calibration::Vector& circle) {
        calibration::Errors errors;
        for (const auto& [outward, found] : rim)
            errors.push_back(
                {(circle[0] * outward.x + circle[1] * outward.y + circle[2] - found) / luma.factor});
        return errors;
    };
    if (rim.size() < spokes / 2) return {};
    const calibration::Vector circle = calibration::minimise_lengths({0, 0, radius}, errors_at);
    const auto on_it =
        std::ranges::count_if(errors_at(circle), [](const auto& error) { return std::abs(error[0]) < 1.5; });
    // The scene itself moves the rim's apparent place by up to half a sample.
    if (on_it < spokes / 2 || std::hypot(circle[0], circle[1]) < 0.5 * luma.factor) return {};
    return camera.lens.center + Vec2{circle[0], circle[1]};
}

}  // namespace clumen::stitching
