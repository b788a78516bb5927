// The 24-patch ColorChecker. Patches count from 0 here, along four rows of six; the last row is the greys.
#pragma once

#include "modules/calibration/homography.h"
#include "modules/calibration/raw_picture.h"

namespace clumen::calibration {

inline constexpr int chart_columns = 6;
inline constexpr int chart_rows = 4;
inline constexpr int patch_count = chart_columns * chart_rows;
inline constexpr int white_patch = 18;

using ChartColors = std::array<Rgb, patch_count>;

/// In linear sRGB.
const ChartColors& reference_colors();

/// Where a patch's centre is on the chart.
inline Point place_of(int patch) {
    const int row = patch / chart_columns;
    return {1.0 * (patch % chart_columns), 1.0 * row};
}

/// The centres of the four corner patches, in their order, in pixels of the upright picture.
using Corners = std::array<Point, 4>;
inline constexpr std::array corner_patches{0, 5, 18, 23};

/// How well a camera's colours follow the chart's, from -1 to 1, whatever its exposure and white balance.
double likeness(const ChartColors& seen);

struct Patch : Area {
    /// Of each colour's samples.
    Rgb variance{};
    /// Of what was sampled, in pixels.
    Point centre;
    std::array<Point, 4> outline;
};

/// The middle of each patch. Throws `InvalidArgument` if the corners make no chart inside the picture.
std::vector<Patch> sample_chart(const RawPicture& picture, const Corners& corners);

}  // namespace clumen::calibration
