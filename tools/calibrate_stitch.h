// `clumen calibrate stitch`.
#pragma once

#include "modules/stitch/alignment.h"
#include "tools/commands.h"

namespace clumen::cli {

struct StitchCalibrationOptions {
    /// Only its inputs and device count.
    JobOptions job;
    /// The rig to start from. Without one, the cameras are a level ring, or a dual fisheye if there is one
    /// input.
    std::string rig;
    std::optional<double> fov;
    std::optional<lens::Lens::Model> model;
    std::string preview;
    std::string output;
};

void calibrate_stitch(const StitchCalibrationOptions& options);

/// The errors on each seam through `before` and `after`, and each camera's pose and lens.
std::string stitch_report(const lens::Rig& before, const lens::Rig& after,
                          std::span<const stitching::Seam> seams, std::span<const stitching::Match> matches);

/// An RGB panorama of `frames`, which are RGB and by input. Overlaps are plain means, so that any error shows
/// as a double picture. Seams are dotted in yellow. A match is green if it fits, and otherwise a red line.
Frame draw_stitch(const lens::Rig& rig, const std::vector<Frame>& frames,
                  std::span<const stitching::Seam> seams, std::span<const stitching::Match> matches);

}  // namespace clumen::cli
