// Lenses from pictures of known points on a plane, after Zhang, 2000.
#pragma once

#include "modules/calibration/pose.h"

namespace clumen::calibration {

/// How far a lens is likely to be from where its fit starts. That settles what the marks leave open.
struct Leeway {
    /// As shares of the focal length and of the width.
    double focal;
    double center;
    /// 1 for a lens of which nothing is known.
    double distortion;
};

struct LensFit {
    lens::Lens lens;
    std::vector<Sighting> sightings;
    /// The standard deviation of the focal length, as a share of it.
    double focal_doubt = 0;

    /// The root mean square of all the misses.
    double error() const;
};

/// Adjusts the lens and every pose together.
LensFit refine_lens(const LensFit& start, Leeway leeway);

/// From nothing but the pictures' size. Nothing if no lens explains the marks.
std::optional<LensFit> fit_lens(lens::Lens::Model model, int width, int height,
                                const std::vector<std::vector<Mark>>& pictures);

}  // namespace clumen::calibration
