#pragma once

#include "modules/calibration/homography.h"
#include "modules/calibration/raw_picture.h"

namespace clumen::calibration {

/// An even area with the shape of a square seen at a slant: perhaps a chart's patch.
struct Spot {
    /// In blocks, from the picture's corner.
    Point centre;
    double side = 0;
};

/// `tolerance` is the greatest step inside a spot, as the logarithm of the ratio of two neighbours.
std::vector<Spot> find_flat_spots(const RawPicture& picture, double tolerance);

}  // namespace clumen::calibration
