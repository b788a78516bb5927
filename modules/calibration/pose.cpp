#include "modules/calibration/pose.h"

#include "modules/common/least_squares.h"

namespace clumen::calibration {

using namespace lens;

double Sighting::error(const Lens& lens) const {
    double sum = 0;
    for (const Mark& mark : marks) sum += std::pow(length(miss(lens, mark)), 2);
    return std::sqrt(sum / marks.size());
}

Sighting Sighting::moved(const Vector& step) const {
    return {marks, rotation * Rotation::from_vector({step[0], step[1], step[2]}),
            position + Vec3{step[3], step[4], step[5]}};
}

// The homography from the plane to rays, not to pixels, so that it holds past a right angle from the axis.
std::optional<Sighting> find_pose(const Lens& lens, std::vector<Mark> marks) {
    Vec3 middle;
    for (const Mark& mark : marks) middle = middle + mark.point * (1.0 / marks.size());
    LeastSquares equations(9);
    const auto add = [&](Vec3 direction, Vec3 point, double value) {
        const Vec3 x = direction * point.x;
        const Vec3 z = direction * point.z;
        equations.add({x.x, x.y, x.z, z.x, z.y, z.z, direction.x, direction.y, direction.z}, value);
    };
    Vec3 mean_ray;
    for (const Mark& mark : marks) {
        const auto ray = lens.unproject(mark.pixel);
        if (!ray) continue;
        mean_ray = mean_ray + *ray;
        for (const Vec3 axis : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
            add(cross(*ray, axis), mark.point - middle, 0);
    }
    add(mean_ray, {}, 1);
    const auto h = equations.solve();
    if (!h) return std::nullopt;

    const Vec3 x{(*h)[0], (*h)[1], (*h)[2]};
    const Vec3 z{(*h)[3], (*h)[4], (*h)[5]};
    const Vec3 to_middle = Vec3{(*h)[6], (*h)[7], (*h)[8]} * (2 / (length(x) + length(z)));
    const Rotation rotation = Rotation::from_axes(x, cross(z, x)).inverse();
    Sighting sighting = refine_pose(lens, {std::move(marks), rotation, middle - rotation * to_middle});
    return std::isfinite(sighting.error(lens)) ? std::optional(std::move(sighting)) : std::nullopt;
}

Sighting refine_pose(const Lens& lens, const Sighting& sighting) {
    return sighting.moved(minimise_lengths(Vector(Sighting::freedoms), [&](const Vector& step) {
        const Sighting near = sighting.moved(step);
        Errors errors;
        for (const Mark& mark : near.marks) {
            const Vec2 miss = near.miss(lens, mark);
            errors.push_back({miss.x, miss.y});
        }
        return errors;
    }));
}

}  // namespace clumen::calibration
