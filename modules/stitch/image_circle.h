#pragma once

#include "modules/stitch/strip_map.h"

namespace clumen::stitching {

/// The centre of the circle outside which a fisheye's picture is dark, in the camera's own pixels. Nothing
/// unless most of a clear circle shows near where the lens says, and yet measurably off its centre.
std::optional<Vec2> circle_center(const Camera& camera, const SmallPlane& luma);

}  // namespace clumen::stitching
