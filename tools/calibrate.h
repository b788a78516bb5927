// `clumen calibrate`.
#pragma once

#include "modules/calibration/chart.h"
#include "modules/io/clip.h"
#include "modules/io/writer.h"

namespace clumen::cli {

/// One picture, and the flags that follow it.
struct ShotOptions {
    std::string path;
    bool is_flat = false;
    std::optional<calibration::Corners> corners;
    std::optional<double> temperature;
    std::optional<double> gain;
    std::string preview;
};

struct ColorCalibrationOptions {
    std::vector<ShotOptions> shots;
    io::InputOptions input;
    io::Selection selection;
    /// In sensor codes: none, one, or one for each site of the top-left 2x2 block.
    std::vector<double> black;
    std::optional<double> white;
    std::string output;
};

void calibrate_color(const ColorCalibrationOptions& options);

/// Refuses a type of file that cannot hold `rgb`.
std::unique_ptr<io::Writer> open_rgb_preview(const std::string& path, const io::StreamInfo& inputs);

}  // namespace clumen::cli
