#include "modules/stitch/seam.h"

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

std::vector<Seam> find_seams(const Rig& rig) {
    std::vector<Seam> seams;
    for (int first = 0; first < std::ssize(rig.cameras); ++first)
        for (int second = first + 1; second < std::ssize(rig.cameras); ++second)
            if (const auto seam = seam_between(rig, {first, second})) seams.push_back(*seam);
    return seams;
}

}  // namespace clumen::stitching
