// From cameras' pictures to strips.
#pragma once

#include <span>

#include "modules/stitch/seam.h"

namespace clumen::stitching {

/// One plane of an input's frame, shrunk by `factor`.
struct SmallPlane {
    std::span<const float> samples;
    int width = 0;
    int height = 0;
    int factor = 1;
};

/// Y, U and V. A grey picture's U and V are empty.
using SmallPicture = std::array<SmallPlane, 3>;

/// Where the samples of a seam's strip lie in its cameras' frames.
class StripMap {
public:
    /// `gamma` is the power of light that the pictures' values follow, for the rig's own vignetting.
    StripMap(const Rig& rig, const Seam& seam, double gamma);

    /// Fills `strip`'s luma and chroma from `pictures`, which are by input.
    void sample(std::span<const SmallPicture> pictures);

    Strip strip;

private:
    struct Places {
        int input = 0;
        Band x, y, gain;
    };

    std::array<Places, 2> places_;
};

}  // namespace clumen::stitching
