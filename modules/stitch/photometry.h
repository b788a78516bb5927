// Evens out the cameras' exposure, colour and vignetting, from what they both see.
#pragma once

#include <span>

#include "modules/stitch/course.h"

namespace clumen::stitching {

/// What is done to each camera's values. All zeros leave them as they are.
struct Photometry {
    struct Camera {
        /// The logarithm of a factor on Y, U and V.
        float gain = 0;
        /// Shares of Y that are then added to U and V: a change of white balance.
        std::array<float, 2> tint{};
    };

    std::vector<Camera> cameras;
    /// The logarithm of a further factor, for every lens: these times the 4th and 16th powers of the radius.
    std::array<float, 2> vignetting{};

    void apply(int camera, Side& side) const;
    /// Goes `share` of the way to `target`.
    void approach(const Photometry& target, float share);
};

/// The means of one small area in two cameras.
struct Swatch {
    std::array<int, 2> cameras{};
    std::array<std::array<float, 3>, 2> yuv{};
    std::array<float, 2> radius2{};
};

/// From a strip as it was sampled, leaving out what is clipped or too dark to compare.
std::vector<Swatch> take_swatches(const Strip& strip, const Course& course, std::array<int, 2> cameras);

/// With no swatches, it changes nothing.
Photometry fit_photometry(std::span<const Swatch> swatches, int cameras);

}  // namespace clumen::stitching
