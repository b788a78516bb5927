#include "tools/calibrate.h"
#include "tools/print.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

/// These are taken as they come, since each belongs to the picture before it.
void add_shot_flags(const Group& group, std::vector<ShotOptions>& shots) {
    const auto in_order = [&](Text names, Text value_name, Text help, const Take& take) {
        group.option(names, value_name, help, take, Given::InOrder);
    };
    const auto latest = [&]() -> ShotOptions& { return shots.empty() ? shots.emplace_back() : shots.back(); };
    const auto add = [&shots, latest](Text path, bool is_flat) {
        ShotOptions& shot = latest().path.empty() ? latest() : shots.emplace_back();
        shot.path = path;
        shot.is_flat = is_flat;
    };
    const auto once = [](auto& field, const auto& value) {
        if (field != std::remove_cvref_t<decltype(field)>{})
            fail(ErrorCode::InvalidArgument, "given twice for one picture; put each after its own -i");
        field = value;
    };
    in_order("-i,--input", "RAW", "A Bayer picture of a ColorChecker; one for each light",
             [=](Text v) { add(v, false); });
    in_order("--flat", "RAW", "A Bayer picture of an even surface, for lens shading",
             [=](Text v) { add(v, true); });
    in_order("--corners", "X,Y,...", "The centres of patches 1, 6, 19 and 24; else the chart is searched for",
             [=](Text v) {
                 const auto n = parse_numbers(v, {8}, 0, max_frame_size);
                 once(latest().corners,
                      calibration::Corners{{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}}});
             });
    in_order("--temperature", "KELVIN", "Of the light; else it is estimated",
             [=](Text v) { once(latest().temperature, parse_numbers(v, {1}, 1000, 40000)[0]); });
    in_order("--gain", "G", "The sensor's gain, for the noise model (1)",
             [=](Text v) { once(latest().gain, parse_numbers(v, {1}, 1, 4096)[0]); });
    in_order("--preview", "FILE.png", "Draw the patches that were sampled",
             [=](Text v) { once(latest().preview, v); });
}

}  // namespace

void add_calibrate_color_command(const Command& calibrate) {
    const auto owned = std::make_shared<ColorCalibrationOptions>();
    ColorCalibrationOptions& options = *owned;
    const Command command =
        calibrate.subcommand("color", "Make a tuning file from pictures of a ColorChecker");
    command.alias("colour");
    command.on_run([owned] { calibrate_color(*owned); });
    add_shot_flags(command.group("Pictures, each followed by its own flags"), options.shots);
    const Group all = command.group("For all pictures");
    add_layout_flags(all, options.input);
    all.option("--start", "FRAME", "The frame to use, counted from 0",
               [&](Text v) { options.selection.start = parse_start(v); });
    all.option("--black-level", "N[,N,N,N]", "In sensor codes; else the file's own, or 0", [&](Text v) {
        options.black = parse_numbers(v, {1, 4}, 0, 65535);
    });
    all.option("--white-level", "N", "Where the sensor clips; else the file's own, or the greatest code",
               [&](Text v) { options.white = parse_numbers(v, {1}, 1, 65535)[0]; });
    command.group("Output").option("-o,--output", "FILE", "The tuning file",
                                   [&](Text v) { options.output = v; });
}

}  // namespace clumen::cli
