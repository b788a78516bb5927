// Declares every subcommand and flag.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "config.h"
#include "tools/calibrate.h"
#include "tools/commands.h"
#include "tools/print.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

using Text = const std::string&;

/// Adds flags to a subcommand, under a heading of its help.
struct Group {
    CLI::App& command;
    std::string heading;

    /// `take` is called with each value, and what it throws is put down to the flag.
    CLI::Option* option(Text names, Text value_name, Text help, const std::function<void(Text)>& take) const {
        const auto take_all = [take, flag = split(names, ',').back()](const CLI::results_t& values) {
            try {
                for (Text value : values) take(value);
            } catch (const Error& error) {
                fail(ErrorCode::InvalidArgument, "{}: {}", flag, error.what());
            }
            return true;
        };
        return command.add_option(names, take_all, help)->type_name(value_name)->group(heading);
    }

    template <typename T>
    void flag(Text name, Text help, T& target, T value = true) const {
        command
            .add_flag_callback(
                name, [&target, value] { target = value; }, help)
            ->group(heading);
    }
};

void add_color_flags(const Group& group, Text prefix, Colorimetry& color) {
    group.option(prefix + "yuv-matrix", "M", "bt601, bt709 or bt2020",
                 [&](Text v) { color.matrix = parse_yuv_matrix(v); });
    group.option(prefix + "range", "R", "limited or full", [&](Text v) { color.range = parse_range(v); });
    group.option(prefix + "transfer", "T", "linear, srgb, bt709, pq, hlg or a gamma",
                 [&](Text v) { color.transfer = parse_transfer(v); });
}

void add_layout_flags(const Group& group, io::InputOptions& input) {
    group.option("--size", "WxH", "Size of headerless frames, or of a camera's",
                 [&](Text v) { std::tie(input.width, input.height) = parse_size(v); });
    group.option("--format", "F",
                 "Their pixel format, such as nv12, rggb10 or bggr10p; for a camera, mjpeg too",
                 [&](Text v) { std::tie(input.pixels, input.camera.encoding) = parse_input_format(v); });
    group.option("--stride", "BYTES", "From one of their rows to the next, if padded",
                 [&](Text v) { input.stride = parse_count(v, 1); });
}

void add_input_flags(const Group& group, JobOptions& job) {
    io::InputOptions& input = job.input;
    io::Selection& selection = job.selection;
    group
        .option("-i,--input", "IN",
                "A file, numbered files (in%04d.png), -, /dev/videoN or sim: (a simulated sensor)",
                [&](Text v) { job.inputs.push_back(v); })
        ->take_all();
    add_layout_flags(group, input);
    group.option("--fps", "N[/D]", "Frame rate of a camera, or of input that has none (30)",
                 [&](Text v) { input.rate = parse_rate(v); });
    group.option("--start", "FRAME|MM:SS.s", "The first frame, counted from 0",
                 [&](Text v) { selection.start = parse_start(v); });
    group.option("--frames", "N", "Stop after this many",
                 [&](Text v) { selection.frames = parse_count(v, 1); });
    group.flag("--loop", "Repeat the input until --frames or Ctrl-C", selection.loop);
    group.option("--sensor", "S", "A camera's sensor: its sub-device, part of its name, or none",
                 [&](Text v) { input.camera.sensor = v; });
    group
        .option("--camera-option", "KEY=VALUE", "Such as gain-law=linear:16, black-level=64 or memory=dmabuf",
                [&](Text v) { input.camera.settings.push_back(v); })
        ->take_all()
        ->allow_extra_args();
    add_color_flags(group, "--", input.color);
}

void add_processing_flags(const Group& group, JobOptions& job) {
    Schedule& schedule = job.pipeline.schedule;
    group.option("-p,--pipeline", "PIPELINE", "Handlers joined by ! (isp for Bayer input)",
                 [&](Text v) { job.description = v; });
    group.option("--device", "D", "gpu, cpu, an index or part of a name", [&](Text v) { job.device = v; });
    group.flag("--no-fuse", "Run each stage as a kernel of its own", schedule.fuse, false);
    group.flag("--no-autotune", "Ignore what autotune has stored", job.pipeline.use_tuning, false);
    group.flag("--profile", "Print the device's time for each kernel", job.pipeline.profile);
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
    group
        .option("--codec-option", "KEY=VALUE", "An encoder's option, such as crf=23",
                [&](Text v) { output.codec_options.push_back(parse_setting(v)); })
        ->take_all()
        ->allow_extra_args();
    group.flag("--no-clobber", "Fail rather than replace a file", output.overwrite, false);
}

CLI::App& add_job_command(CLI::App& app, Text name, Text help, JobOptions& job) {
    CLI::App& command = *app.add_subcommand(name, help);
    add_input_flags({command, "Input"}, job);
    add_processing_flags({command, "Processing"}, job);
    const Group output{command, "Output"};
    output.option("--out-format", "F", "Pixel format",
                  [&](Text v) { job.output.pixels = parse_output_format(v); });
    add_color_flags(output, "--out-", job.output.color);
    return command;
}

CLI::App& add_running_command(CLI::App& app, Text name, Text help, JobOptions& job) {
    const Group group{add_job_command(app, name, help, job), "Processing"};
    group.option("--programs", "FILE", "Take kernels from what compile exported",
                 [&](Text v) { job.programs = v; });
    group.option("--trace", "FILE", "Write a trace for Perfetto or Chrome", [&](Text v) { job.trace = v; });
    group.flag("--debug-launches", "Wait for each kernel, and name one that fails", job.debug_launches);
    return group.command;
}

void add_compile_command(CLI::App& app, CompileOptions& options, JobOptions& job) {
    CLI::App& command =
        add_job_command(app, "compile", "Compile OpenCL C, or all that a pipeline needs", job);
    command.add_option("SOURCES", options.sources, "OpenCL C files, or one .spv file; none for a pipeline");
    const Group output{command, "Output"};
    output.option("-o,--output", "OUT", "The binary; without it, only check",
                  [&](Text v) { options.output = v; });
    output.option("--container", "NAME", "Type of file that the pipeline will write: raw, y4m, png, mp4...",
                  [&](Text v) { options.run_output.container = v; });
    output.option("--codec", "NAME", "Its video codec", [&](Text v) { options.run_output.codec = v; });

    const Group sources{command, "Source files"};
    BuildOptions& build = options.build;
    const auto define = [&](Text v) {
        const auto [name, value] = parse_setting(v.find('=') == std::string::npos ? v + "=1" : v);
        build.defines[name] = value;
    };
    sources.option("-D,--define", "NAME[=VALUE]", "A macro", define)->take_all();
    sources
        .option("-I,--include", "FOLDER", "Where to look for included files",
                [&](Text v) { options.include_folders.push_back(v); })
        ->take_all();
    sources.option("--std", "VERSION", "Of OpenCL C (1.2)",
                   [&](Text v) { build.language = parse_language(v); });
    sources.flag("--debug", "Define DEBUG rather than NDEBUG", build.debug);
    sources.flag("--double", "Double-precision elements", build.precision, BuildOptions::Precision::Double);
    sources.flag("--complex", "Complex elements", build.elements, BuildOptions::Elements::Complex);
    sources.option("--flags", "TEXT", "For the compiler's command line", [&](Text v) { build.flags = v; });
}

/// These are taken as they come, since each belongs to the picture before it.
void add_shot_flags(const Group& group, std::vector<ShotOptions>& shots) {
    const auto in_order = [&](Text names, Text value_name, Text help, const std::function<void(Text)>& take) {
        group.option(names, value_name, help, take)->take_all()->trigger_on_parse();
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

void add_calibrate_command(CLI::App& app, ColorCalibrationOptions& options) {
    CLI::App& command = *app.add_subcommand("calibrate", "Measure a camera from its pictures")
                             ->require_subcommand(0, 1)
                             ->add_subcommand("color", "Make a tuning file from pictures of a ColorChecker")
                             ->alias("colour");
    add_shot_flags({command, "Pictures, each followed by its own flags"}, options.shots);
    const Group all{command, "For all pictures"};
    add_layout_flags(all, options.input);
    all.option("--start", "FRAME", "The frame to use, counted from 0",
               [&](Text v) { options.selection.start = parse_start(v); });
    all.option("--black-level", "N[,N,N,N]", "In sensor codes; else the file's own, or 0", [&](Text v) {
        options.black = parse_numbers(v, {1, 4}, 0, 65535);
    });
    all.option("--white-level", "N", "Where the sensor clips; else the file's own, or the greatest code",
               [&](Text v) { options.white = parse_numbers(v, {1}, 1, 65535)[0]; });
    Group{command, "Output"}.option("-o,--output", "FILE", "The tuning file",
                                    [&](Text v) { options.output = v; });
}

/// CLI11 would only list what is left over. Its first word is usually a misspelling.
void refuse_extras(const CLI::App& app, const CLI::App& command) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) return;
    const std::string word = split(extras.front(), '=').front();
    std::vector<std::string> names;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : command.get_options())
            for (Text name : option->get_lnames()) names.push_back("--" + name);
        fail(ErrorCode::InvalidArgument, "unknown flag '{}'; {}", word, suggest(word, names));
    }
    if (command.get_subcommands({}).empty())
        fail(ErrorCode::InvalidArgument,
             "unexpected argument '{}'; files follow -i and -o, and a pipeline goes in quotes",
             extras.front());
    for (const CLI::App* other : command.get_subcommands({})) names.push_back(other->get_name());
    fail(ErrorCode::InvalidArgument, "unknown command '{}'; {}", word, suggest(word, names));
}

/// The subcommand that was given, or null if help was asked for and has been printed.
const CLI::App* parse(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        if (std::string_view(error.what()).starts_with("--pipeline: At Most"))
            fail(ErrorCode::InvalidArgument, "-p is given twice; join the handlers with '!' in one pipeline");
        fail(ErrorCode::InvalidArgument, "{}; see --help", error.what());
    }
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    refuse_extras(app, *command);
    if (command == &app)
        fail(ErrorCode::InvalidArgument, "name a command, such as run; `clumen --help` lists them");
    if (command->get_name() == "calibrate")
        fail(ErrorCode::InvalidArgument, "name what to calibrate, as in: clumen calibrate color");
    if (command->get_name() == "compile" || command->get_parent() != &app) return command;
    for (const char* flag : {"--input", "--output"})
        if (const CLI::Option* option = command->get_option_no_throw(flag); option && option->empty())
            fail(ErrorCode::InvalidArgument, "{} needs -{} (or {}); see --help", command->get_name(),
                 option->get_snames().front(), flag);
    return command;
}

}  // namespace

void run_command_line(int argc, char** argv) {
    CLI::App app("Turns sensor data and video into finished pictures on any OpenCL device.", "clumen");
    app.set_version_flag("--version", PACKAGE_STRING);
    app.footer("Try: clumen run -i sim: -o demo.png\n");
    app.allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->column_width(28);

    JobOptions job;
    io::OutputOptions output;
    bool as_json = false;
    bool with_source = false;
    std::string name;
    add_file_flags(
        {add_running_command(app, "run", "Process a picture, a video or sensor data", job), "Output"},
        output);
    Group{add_running_command(app, "bench", "Time a pipeline from host memory to host memory", job), "Report"}
        .flag("--json", "Print the figures as JSON", as_json);
    Group{add_job_command(app, "plan", "Show the kernels that a pipeline becomes", job), "Report"}.flag(
        "--source", "Print their OpenCL C too", with_source);
    double budget = 60;
    Group{add_job_command(app, "autotune", "Find and store the fastest schedule for a pipeline", job),
          "Search"}
        .option("--budget", "SECONDS", "Start no candidate after this long (60)",
                [&](Text v) { budget = parse_count(v, 1); });
    CompileOptions compilation;
    add_compile_command(app, compilation, job);
    ColorCalibrationOptions color;
    add_calibrate_command(app, color);
    app.add_subcommand("devices", "List the OpenCL devices and the cameras");
#ifdef HAVE_VA
    std::string node = "/dev/dri/renderD128";
    const Group check{
        *app.add_subcommand("check-interop", "Check each route for VA surfaces on this machine"), "Hardware"};
    check.option("--display", "NODE", "The VA driver's render node (/dev/dri/renderD128)",
                 [&](Text v) { node = v; });
    check.option("--device", "D", "The OpenCL device: gpu, cpu, an index or part of a name",
                 [&](Text v) { job.device = v; });
#endif
    app.add_subcommand("handlers", "List the handlers, or one's parameters")
        ->add_option("NAME", name, "A handler");
    app.add_subcommand("cache", "Show or empty the cache of compiled kernels")
        ->add_option("clear", name, "Empty it");

    const CLI::App* given = parse(app, argc, argv);
    const std::string command = given ? given->get_name() : "";
    if (command == "run") run(job, output);
    if (command == "bench") bench(job, as_json);
    if (command == "plan") plan(job, with_source);
    if (command == "autotune") autotune(job, budget);
    if (command == "compile") compile(compilation, job);
    if (command == "color") calibrate_color(color);
    if (command == "devices") devices();
#ifdef HAVE_VA
    if (command == "check-interop") check_interop(node, job.device);
#endif
    if (command == "handlers") handlers(name);
    if (command == "cache") cache(name);
}

}  // namespace clumen::cli
