#pragma once

#include "modules/calibration/gray_picture.h"
#include "modules/calibration/lens_fit.h"

namespace clumen::calibration {

/// Finds where chequers meet on the ground, near where a rough pose expects them, and fits the pose to those.
/// With plenty of them it adjusts the lens a little too. The squares are `square` metres wide, lie along x
/// and z, and have a corner at the first mark. Nothing if too few corners are found.
std::optional<LensFit> fit_to_chequers(const GrayPicture& picture, const lens::Lens& lens,
                                       const Sighting& rough, double square);

}  // namespace clumen::calibration
