#include "tools/input_flags.h"
#include "tools/print.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

void add_color_flags(const Group& group, Text prefix, Colorimetry& color) {
    group.option(prefix + "yuv-matrix", "M", "bt601, bt709 or bt2020",
                 [&](Text v) { color.matrix = parse_yuv_matrix(v); });
    group.option(prefix + "range", "R", "limited or full", [&](Text v) { color.range = parse_range(v); });
    group.option(prefix + "transfer", "T", "linear, srgb, bt709, pq, hlg or a gamma",
                 [&](Text v) { color.transfer = parse_transfer(v); });
    group.option(prefix + "primaries", "P", "bt709, bt601-625, bt601-525, bt2020 or display-p3",
                 [&](Text v) { color.primaries = parse_primaries(v); });
}

void add_processing_flags(const Group& group, JobOptions& job) {
    group.option("-p,--pipeline", "PIPELINE", "Handlers joined by ! (isp for Bayer input)",
                 [&](Text v) { job.description = v; });
    group.option("--device", "D", "gpu, cpu, an index or part of a name", [&](Text v) { job.device = v; });
}

void add_schedule_flags(const Group& group, PipelineOptions& pipeline) {
    Schedule& schedule = pipeline.schedule;
    group.flag("--no-autotune", "Ignore what autotune has stored", pipeline.use_autotune, false);
    group.flag("--no-fuse", "Run each stage as a kernel of its own", schedule.fuse, false);
    group.option("--lanes", "N", "Advanced: 2x2 blocks a work-item handles: 1, 2, 4, 8 or 16",
                 [&](Text v) { schedule.lanes = parse_lanes(v); });
    group.option("--windows", "MODE", "Advanced: auto, inline, tile or pass",
                 [&](Text v) { schedule.windows = parse_window_mode(v); });
}

void add_file_flags(const Group& group, io::OutputOptions& output) {
    group.option("-o,--output", "OUT", "A file, numbered files (out%04d.png) or -",
                 [&](Text v) { output.path = v; });
    group.option("--container", "NAME", "Type of file, if not the extension's: raw, y4m, png, mp4...",
                 [&](Text v) { output.container = v; });
    group.option("--codec", "NAME", "Video codec or encoder: h264, hevc, ffv1...",
                 [&](Text v) { output.codec = v; });
    group.option(
        "--codec-option", "KEY=VALUE", "An encoder's option, such as crf=23",
        [&](Text v) { output.codec_options.push_back(parse_setting(v)); }, Given::AsList);
    group.flag("--no-clobber", "Fail rather than replace a file", output.overwrite, false);
    group.flag("--no-audio", "Leave the input's audio out", output.with_audio, false);
}

/// For a subcommand that writes no frames, but must arrive at the format that `run` would.
void add_destination_flags(const Group& group, io::OutputOptions& destination) {
    group.option("--container", "NAME", "Type of file that the pipeline will write: raw, y4m, png, mp4...",
                 [&](Text v) { destination.container = v; });
    group.option("--codec", "NAME", "Its video codec: h264, hevc, ffv1...",
                 [&](Text v) { destination.codec = v; });
}

Command add_job_command(const Command& program, Text name, Text help, JobOptions& job) {
    Command command = program.subcommand(name, help);
    add_input_flags(command, job);
    add_processing_flags(command.group("Processing"), job);
    const Group output = command.group("Output");
    output.option("--out-format", "F", "Pixel format",
                  [&](Text v) { job.output.pixels = parse_output_format(v); });
    add_color_flags(output, "--out-", job.output.color);
    return command;
}

Command add_running_command(const Command& program, Text name, Text help, JobOptions& job) {
    Command command = add_job_command(program, name, help, job);
    command.group("Input").flag("--loop", "Repeat the input until --frames or Ctrl-C", job.selection.loop);
    const Group group = command.group("Processing");
    add_schedule_flags(group, job.pipeline);
    group.flag("--profile", "Print the device's time for each kernel", job.pipeline.profile);
    group.option("--programs", "FILE", "Take kernels from what compile exported",
                 [&](Text v) { job.programs = v; });
    group.option("--trace", "FILE", "Write a trace for Perfetto or Chrome", [&](Text v) { job.trace = v; });
    group.flag("--debug-launches", "Wait for each kernel, and name one that fails", job.debug_launches);
    return command;
}

}  // namespace

void add_layout_flags(const Group& group, io::InputOptions& input) {
    group.option("--size", "WxH", "Size of headerless frames, or of a camera's",
                 [&](Text v) { std::tie(input.width, input.height) = parse_size(v); });
    group.option("--format", "F",
                 "Their pixel format, such as nv12, rggb10 or bggr10p; for a camera, mjpeg too",
                 [&](Text v) { std::tie(input.pixels, input.camera.encoding) = parse_input_format(v); });
    group.option("--stride", "BYTES", "From one of their rows to the next, if padded",
                 [&](Text v) { input.stride = parse_count(v, 1); });
}

void add_input_flags(const Command& command, JobOptions& job) {
    const auto flags = std::make_shared<InputFlags>();
    command.on_parsed([flags, &job] { flags->resolve(job); });
    const Group group = command.group("Input");
    const Group each = command.group("Each input (between two -i, for the first of them; elsewhere, for all)")
                           .heard_by([flags](Text flag, std::function<void()> apply) {
                               flags->add(flag, std::move(apply));
                           });
    io::InputOptions& input = job.input;
    io::Selection& selection = job.selection;
    group.option(
        "-i,--input", "IN",
        "A file, numbered files (in%04d.png), -, /dev/videoN or sim: (a simulated sensor)",
        [flags](Text v) { flags->add_input(v); }, Given::InOrder);
    add_layout_flags(each, input);
    each.option("--fps", "N[/D]", "Frame rate of a camera, or of input that has none (30)",
                [&](Text v) { input.rate = parse_rate(v); });
    each.option("--start", "FRAME|MM:SS.s", "The first frame, counted from 0",
                [&](Text v) { selection.start = parse_start(v); });
    group.option("--frames", "N", "Stop after this many",
                 [&](Text v) { selection.frames = parse_count(v, 1); });
    each.option("--sensor", "S", "A camera's sensor: its sub-device, part of its name, or none",
                [&](Text v) { input.camera.sensor = v; });
    each.option(
        "--camera-option", "KEY=VALUE", "Such as gain-law=linear:16, black-level=64 or memory=dmabuf",
        [&](Text v) { input.camera.settings.push_back(v); }, Given::AsList);
    add_color_flags(each, "--", input.color);
}

Command add_planning_command(const Command& program, Text name, Text help, JobOptions& job) {
    Command command = add_job_command(program, name, help, job);
    add_schedule_flags(command.group("Processing"), job.pipeline);
    add_destination_flags(command.group("Output"), job.destination);
    return command;
}

void add_job_commands(const Command& program) {
    struct Options {
        JobOptions job;
        io::OutputOptions output;
        bool as_json = false;
        bool with_source = false;
        double budget = 60;
    };
    const auto options = std::make_shared<Options>();
    JobOptions& job = options->job;

    const Command running =
        add_running_command(program, "run", "Process a picture, a video or sensor data", job);
    add_file_flags(running.group("Output"), options->output);
    running.group("Output").option(
        "--compare", "[PIPELINE]", "Put the input, or what this pipeline makes of it, on the left",
        [&](Text v) { job.compare = v; }, Given::PerhapsBare);
    running.group("Input").option(
        "--warm-up", "N|all",
        "Frames before --start to process and leave out (what the pipeline needs, or 30)",
        [&](Text v) { job.warm_up = v == "all" ? INT64_MAX : parse_count(v, 0); });
    running.on_run([=] { run(options->job, options->output); });

    const Command timing =
        add_running_command(program, "bench", "Time a pipeline from host memory to host memory", job);
    timing.group("Report").flag("--json", "Print the figures as JSON", options->as_json);
    timing.on_run([=] { bench(options->job, options->as_json); });

    const Command planning =
        add_planning_command(program, "plan", "Show the kernels that a pipeline becomes", job);
    planning.group("Report").flag("--source", "Print their OpenCL C too", options->with_source);
    planning.on_run([=] { plan(options->job, options->with_source); });

    const Command tuning =
        add_job_command(program, "autotune", "Find and store the fastest schedule for a pipeline", job);
    add_destination_flags(tuning.group("Output"), job.destination);
    tuning.group("Search").option("--budget", "SECONDS", "Start no candidate after this long (60)",
                                  [=](Text v) { options->budget = parse_count(v, 1); });
    tuning.on_run([=] { autotune(options->job, options->budget); });

    for (const Command& command : {running, timing, planning, tuning}) command.require("--input");
    running.require("--output");
}

}  // namespace clumen::cli
