// Where a camera was, from where it sees known points on a plane.
#pragma once

#include <optional>
#include <vector>

#include "modules/lens/lens.h"
#include "modules/lens/rotation.h"

namespace clumen::calibration {

struct Mark {
    /// On the plane y = 0.
    lens::Vec3 point;
    lens::Vec2 pixel;
};

/// One picture of the plane, and where the camera was, as in `lens::Camera`.
struct Sighting {
    static constexpr size_t freedoms = 6;

    std::vector<Mark> marks;
    lens::Rotation rotation;
    lens::Vec3 position;

    lens::Vec3 ray_to(lens::Vec3 point) const { return rotation.inverse() * (point - position); }
    /// From the mark's pixel to where the lens puts its point.
    lens::Vec2 miss(const lens::Lens& lens, const Mark& mark) const {
        return lens.project(ray_to(mark.point)) - mark.pixel;
    }
    /// The root mean square of the misses.
    double error(const lens::Lens& lens) const;
    /// Turned by the first three numbers, and shifted by the others.
    Sighting moved(const std::vector<double>& step) const;
};

/// Nothing unless there are four marks that the lens sees, with no three of them in a line.
std::optional<Sighting> find_pose(const lens::Lens& lens, std::vector<Mark> marks);
/// From the pose that it has. A mark that is far off counts for little.
Sighting refine_pose(const lens::Lens& lens, const Sighting& sighting);

}  // namespace clumen::calibration
