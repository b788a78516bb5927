#include <clumen/base/text.h>

#include "tools/calibrate_stitch.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {

void add_calibrate_stitch_command(const Command& calibrate) {
    const auto owned = std::make_shared<StitchCalibrationOptions>();
    StitchCalibrationOptions& options = *owned;
    const Command command =
        calibrate.subcommand("stitch", "Make a rig file from what a 360-degree rig's cameras see");
    command.on_run([owned] { calibrate_stitch(*owned); });
    add_input_flags(command, options.job);
    const Group start = command.group("What to start from, to within 5 degrees");
    start.option(
        "--fov", "DEGREES",
        "Across each half of a dual-fisheye frame (195), or across each of several inputs, which are "
        "then a level ring, turning right",
        [&](Text v) { options.fov = parse_numbers(v, {1}, 30, 280)[0]; });
    start.option("--model", "M", "Of the ring's lenses: fisheye or pinhole (fisheye)", [&](Text v) {
        if (v != "fisheye" && v != "pinhole")
            fail(ErrorCode::InvalidArgument, "'{}' is not fisheye or pinhole", v);
        options.model = v == "pinhole" ? lens::Lens::Model::Pinhole : lens::Lens::Model::Fisheye;
    });
    start.option("--rig", "FILE", "A rig file, in place of those", [&](Text v) { options.rig = v; });
    const Group output = command.group("Output");
    output.option("-o,--output", "FILE", "The rig file", [&](Text v) { options.output = v; });
    output.option("--preview", "FILE.png", "Draw the panorama, its seams and the matches",
                  [&](Text v) { options.preview = v; });
    command.group("Processing").option("--device", "D", "gpu, cpu, an index or part of a name", [&](Text v) {
        options.job.device = v;
    });
    command.require("--input");
    command.require("--output");
}

}  // namespace clumen::cli
