#pragma once

#include "modules/calibration/color_calibration.h"

namespace clumen::cli {

/// What was found in each picture, for people to read.
std::string calibration_report(const std::vector<calibration::MeasuredChart>& charts,
                               const std::vector<calibration::MeasuredFlat>& flats,
                               const calibration::ColorCalibration& result);

/// Of whatever makes the result less than it could be.
void warn_of_doubts(const std::vector<calibration::MeasuredChart>& charts,
                    const calibration::ColorCalibration& result);

}  // namespace clumen::cli
