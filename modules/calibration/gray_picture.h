#pragma once

#include <cstdint>
#include <vector>

#include "modules/lens/vector.h"

namespace clumen::calibration {

struct GrayPicture {
    int width = 0;
    int height = 0;
    /// By rows, with no padding.
    std::vector<uint8_t> codes;

    /// Interpolated. Past an edge, the last pixel repeats.
    double at(lens::Vec2 place) const;
    /// By the mean of each square of `factor` pixels.
    GrayPicture shrunk(int factor) const;
};

}  // namespace clumen::calibration
