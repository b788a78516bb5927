// White balance and a colour matrix, from the patches of one shot.
#pragma once

#include <clumen/image/color_math.h>

#include "modules/calibration/chart.h"

namespace clumen::calibration {

/// What the pipeline does to a sensor's colours, in this order.
struct Development {
    Rgb flare{};
    Rgb gains{1, 1, 1};
    Matrix3 matrix;

    /// `shading` is the gain that evens out the lens where the colour is.
    Rgb operator()(Rgb color, const Rgb& shading = {1, 1, 1}) const;
};

struct ChartShot {
    std::vector<Patch> patches;
    /// See `Development`.
    std::vector<Rgb> shading = std::vector<Rgb>(patch_count, {1, 1, 1});

    /// Makes the greys that are not clipped as bright as the chart's, and so neutral.
    /// Green's gain is not 1: it carries the exposure.
    Rgb gains_for_greys(const Rgb& flare = {}) const;
    /// The CIE76 difference of each patch that is not clipped, with the greys as bright as the chart's.
    std::vector<double> errors(const Development& development) const;
    double mean_error(const Development& development) const;
};

struct ColorFit {
    Development development;
    /// The brightest patch's light over the dimmest one's.
    double unevenness = 1;
    /// The mean CIE76 difference with that evened out: what is left is the camera's own.
    double residual = 0;
};

/// Minimises the mean CIE76 difference. Exposure, flare and the light's fall across the chart are fitted too,
/// so that they do not bend the matrix, whose rows sum to 1. Throws `BadData` if too much is clipped or dark,
/// or if this is no chart.
ColorFit fit_color(const ChartShot& shot);

}  // namespace clumen::calibration
