// Which cameras of a rig meet, and where.
#pragma once

#include "modules/lens/rig.h"
#include "modules/stitch/strip.h"

namespace clumen::stitching {

using lens::Camera;
using lens::Rig;
using lens::Vec2;
using lens::Vec3;

/// An arc of the great circle that is equally far from two cameras' axes. Seams have their own coordinates,
/// so neither the poles nor the panorama's left and right edges are special.
struct Seam {
    /// Into `Rig::cameras`.
    std::array<int, 2> cameras{};
    /// Unit directions in the rig's axes: to the arc's middle, along it there, and across to the first
    /// camera.
    Vec3 middle;
    Vec3 along;
    Vec3 across;
    int knots = 0;
    bool closed = false;

    /// Of a place in its strip.
    Vec3 direction(double column, double row) const;
};

inline constexpr size_t most_cameras = 6;

/// Throws, naming them, if there are too few or too many.
void check_camera_count(const Rig& rig);

std::vector<Seam> find_seams(const Rig& rig);

/// About how many radians `direction` is from the nearest edge of what `camera` sees; negative outside.
double inside_by(const Camera& camera, Vec3 direction);

/// From the axis to the furthest that the camera sees, in radians.
double rim_angle(const Camera& camera);

/// The greatest power of two that leaves every camera a pixel or more for each `angle`.
int shrink_factor(const Rig& rig, double angle);

/// Of dual-fisheye cameras, in degrees.
inline constexpr double usual_fov = 195;

/// Two equidistant lenses of `fov` degrees, back to back, whose circles fill the halves of a frame. The left
/// one looks forward.
Rig dual_fisheye(int width, int height, double fov);

}  // namespace clumen::stitching
