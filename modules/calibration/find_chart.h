#pragma once

#include "modules/calibration/chart.h"

namespace clumen::calibration {

/// At any angle, mirrored or not. Even squares that lie on a lattice are the candidates, and their colours
/// decide.
std::optional<Corners> find_chart(const RawPicture& picture);

}  // namespace clumen::calibration
