// The rigs that can be stitched, and what each of their cameras sees.
#pragma once

#include "modules/lens/rig.h"

namespace clumen::stitching {

using lens::Camera;
using lens::Rig;
using lens::Vec2;
using lens::Vec3;

inline constexpr size_t most_cameras = 6;

/// Throws, naming them, if there are too few or too many.
void check_camera_count(const Rig& rig);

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
