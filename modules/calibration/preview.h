#pragma once

#include "modules/calibration/color_fit.h"

namespace clumen::calibration {

/// The picture in 8-bit sRGB, exposed for the chart, with a line around each sampled area. It is red if the
/// patch is clipped, and otherwise green.
Frame draw_patches(const RawPicture& picture, const std::vector<Patch>& patches,
                   const Development& development);

}  // namespace clumen::calibration
