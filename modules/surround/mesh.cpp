#include "modules/surround/mesh.h"

#include <algorithm>

namespace clumen::surround {
namespace {

using namespace lens;

/// A CPU reads a whole run of nodes at once.
constexpr int spare_nodes = 18;
/// A camera gives way over this many pixels at its picture's edge, and radians at its field of view's.
constexpr double edge_pixels = 16;
constexpr double edge_angle = 0.05;

struct Look {
    Vec2 place;
    /// From 0 where the camera does not see the point to 1 where it sees it well.
    double margin = 0;
    /// The cosine of the point's bearing, less up to 4 for a want of margin.
    double claim = 0;
    /// Makes up for vignetting, in values with a display's curve.
    double gain = 1;
};

class Watcher {
public:
    Watcher(const Camera& camera, const Outline& vehicle)
        : camera_(camera),
          to_camera_(camera.rotation.inverse()),
          heading_(heading_of(camera, vehicle)),
          edge_(camera.position + heading_ * vehicle.reach(camera.position, heading_)) {}

    Look look_at(Vec3 point) const {
        const Lens& lens = camera_.lens;
        const Vec3 ray = to_camera_ * (point - camera_.position);
        const Vec2 pixel = lens.project(ray);
        const double angle = off_axis(ray);
        const double inside =
            std::min({pixel.x, pixel.y, lens.width - 1 - pixel.x, lens.height - 1 - pixel.y});
        const double margin = std::clamp(
            std::min((radians(lens.fov / 2) - angle) / edge_angle, inside / edge_pixels), 0.0, 1.0);
        // From the body's edge, so that seams start at its corners and a bumper stays out of the picture.
        const Vec3 away{point.x - edge_.x, 0, point.z - edge_.z};
        const double facing = dot(away, heading_) / (length(away) + 1e-9);
        const double light = camera_.brightness(angle);
        // A pinhole's place may be infinite or not a number where it sees nothing.
        const auto tame = [](double place) { return std::abs(place) < 1e6 ? place : 0; };
        return {camera_.origin() + Vec2{tame(pixel.x), tame(pixel.y)}, margin, facing + 4 * (margin - 1),
                light == 1 ? 1 : std::pow(std::max(light, 0.1), -1 / 2.2)};
    }

private:
    const Camera& camera_;
    Rotation to_camera_;
    Vec3 heading_;
    Vec3 edge_;
};

}  // namespace

Mesh::Mesh(Rig rig, const Viewer& viewer)
    : rig_(std::move(rig)), viewer_(viewer), step_(viewer.size.width < 800 ? 4 : 8) {}

Grid Mesh::grid() const {
    return {viewer_.size.width / step_ + spare_nodes, 3 * rows() * static_cast<int>(rig_.cameras.size())};
}

const std::vector<float>& Mesh::nodes(const Settings& settings) {
    const Eye eye = viewer_.eye(settings);
    std::vector<double> wanted = eye.coefficients();
    wanted.push_back(settings.number("feather"));
    if (wanted != made_for_) rebuild(eye, wanted.back());
    made_for_ = std::move(wanted);
    return nodes_;
}

void Mesh::rebuild(const Eye& eye, double feather) {
    // Between cameras at right angles, the claims part by sqrt(2) a radian.
    const double lead = std::numbers::sqrt2 * radians(feather / 2);
    std::vector<Watcher> watchers;
    watchers.reserve(rig_.cameras.size());
    for (const Camera& camera : rig_.cameras) watchers.emplace_back(camera, viewer_.vehicle);
    std::vector<Look> looks(watchers.size());
    const int columns = grid().width;
    const size_t layer = static_cast<size_t>(columns) * rows();
    nodes_.resize(grid().samples());
    for (int y = 0; y < rows(); ++y)
        for (int x = 0; x <= viewer_.size.width / step_ + 1; ++x) {
            const Vec3 point = viewer_.surface(eye.sight({1.0 * x * step_, 1.0 * y * step_}));
            std::ranges::transform(watchers, looks.begin(),
                                   [&](const Watcher& one) { return one.look_at(point); });
            const double best = std::ranges::max(looks, {}, &Look::claim).claim;
            const double fade = std::min(1.5 * std::ranges::max(looks, {}, &Look::margin).margin, 1.0);
            const auto share = [&](double claim) {
                return std::pow(std::max(1 - (best - claim) / lead, 0.0), 2);
            };
            double total = 0;
            for (const Look& look : looks) total += share(look.claim);
            for (size_t camera = 0; camera < looks.size(); ++camera) {
                float* node = &nodes_[3 * camera * layer + y * columns + x];
                node[0] = static_cast<float>(looks[camera].place.x);
                node[layer] = static_cast<float>(looks[camera].place.y);
                node[2 * layer] =
                    static_cast<float>(share(looks[camera].claim) / total * fade * looks[camera].gain);
            }
        }
}

}  // namespace clumen::surround
