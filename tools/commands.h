// The subcommands. They take plain options, which tools/subcommands.h fills in from flags.
#pragma once

#include <clumen/pipeline/pipeline.h>

#include "modules/io/clip.h"
#include "modules/io/writer.h"

namespace clumen::cli {

/// One `-i`, with the flags that describe it.
struct InputChoice {
    std::string path;
    io::InputOptions options;
    io::Selection selection;
};

/// What `run`, `bench` and `plan` share.
struct JobOptions {
    std::vector<InputChoice> inputs;
    /// What the flags say, before they are shared out among `inputs`.
    io::InputOptions input;
    io::Selection selection;
    /// With none, Bayer input gets `isp` and anything else is only converted.
    std::optional<std::string> description;
    /// For `run`: what makes the picture to write beside the result. Empty for the input as it is.
    std::optional<std::string> compare;
    /// For `run`: how many frames before `--start` to process and leave out. Unset, the pipeline decides.
    std::optional<int64_t> warm_up;
    /// The pixel format and colorimetry that the user asks for, if any.
    FrameFormat output;
    /// For those that write no frames: the type of file that `run` will write, which decides their format.
    io::OutputOptions destination;
    std::string device;
    PipelineOptions pipeline;
    /// Files, or empty: what `compile` exported, and where the trace goes.
    std::string programs;
    std::string trace;
    bool debug_launches = false;
};

/// With no sources, `compile` exports a job's programs.
struct CompileOptions {
    std::vector<std::string> sources;
    std::vector<std::string> include_folders;
    BuildOptions build;
    std::string output;
};

void run(JobOptions options, const io::OutputOptions& output);
void bench(JobOptions options, bool as_json);
void plan(const JobOptions& options, bool with_source);
/// `budget` is in seconds.
void autotune(const JobOptions& options, double budget);
void compile(const CompileOptions& options, const JobOptions& job);
void devices();
/// `node` is a DRM render node. Only in a build with libva.
void check_interop(const std::string& node, const std::string& device);
/// An empty name lists them all.
void handlers(const std::string& name);
/// `action` is empty, or "clear".
void cache(const std::string& action);

/// Runs the subcommand that the arguments name, or prints help. Wrong usage throws `InvalidArgument`.
void run_command_line(int argc, char** argv);

}  // namespace clumen::cli
