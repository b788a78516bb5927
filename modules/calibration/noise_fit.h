#pragma once

#include "modules/calibration/chart.h"
#include "modules/tuning/tuning.h"

namespace clumen::calibration {

/// A line through the patches' variances, from a shot that was taken at `gain`.
std::optional<NoiseModel> fit_noise(const std::vector<Patch>& patches, double gain);

}  // namespace clumen::calibration
