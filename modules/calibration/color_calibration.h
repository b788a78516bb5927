// From measured charts and flat fields to a tuning.
#pragma once

#include <string>

#include "modules/calibration/color_fit.h"
#include "modules/calibration/flat_field.h"
#include "modules/tuning/tuning.h"

namespace clumen::calibration {

/// What is known of a picture besides its pixels.
struct Circumstances {
    /// For messages.
    std::string name;
    std::optional<double> temperature;
    double gain = 1;
};

struct MeasuredChart : Circumstances {
    std::vector<Patch> patches;
    /// Of the picture, in pixels.
    Point size;
    /// What turned the picture upright.
    Orientation orientation;
};

struct MeasuredFlat : Circumstances {
    FlatField field;
};

struct ChartOutcome {
    double temperature = 0;
    ColorFit fit;
    /// With the flare that the tuning takes off, which may be none.
    Development development;
    /// CIE76: the mean with white balance alone, and the mean and greatest with `development`.
    double before = 0;
    double after = 0;
    double worst = 0;
};

struct ColorCalibration {
    /// All but the levels and flare.
    Tuning tuning;
    /// On the scale of `RawPicture`. Zero unless every chart is veiled enough for it to matter.
    Rgb flare{};
    std::vector<ChartOutcome> charts;
    std::vector<double> flat_temperatures;
};

/// Throws `BadData`, with the picture's name, for one that is of no use.
ColorCalibration calibrate_color(const std::vector<MeasuredChart>& charts,
                                 const std::vector<MeasuredFlat>& flats);

}  // namespace clumen::calibration
