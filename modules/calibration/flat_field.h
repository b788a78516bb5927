// Lens shading, from a picture of something even.
#pragma once

#include "modules/calibration/raw_picture.h"

namespace clumen::calibration {

struct FlatField {
    static constexpr int columns = 32;
    static constexpr int rows = 24;

    /// As a `ShadingGrid` holds them.
    std::array<std::vector<double>, 3> gains;
    /// The light's colour, at the centre.
    Rgb color{};

    /// Throws `BadData` if the picture is clipped, dark or not even.
    static FlatField measure(const RawPicture& picture);
};

}  // namespace clumen::calibration
