// Each subcommand declares its own flags.
#pragma once

#include "tools/commands.h"
#include "tools/flags.h"

namespace clumen::cli {

/// --size, --format and --stride.
void add_layout_flags(const Group& group, io::InputOptions& input);
/// -i, and all that describes each input.
void add_input_flags(const Command& command, JobOptions& job);
/// A subcommand with the flags that decide a pipeline's kernels.
Command add_planning_command(const Command& program, Text name, Text help, JobOptions& job);

/// `run`, `bench`, `plan` and `autotune`.
void add_job_commands(const Command& program);
void add_compile_command(const Command& program);
void add_calibrate_color_command(const Command& calibrate);
void add_calibrate_lens_command(const Command& calibrate);
void add_calibrate_surround_command(const Command& calibrate);
void add_calibrate_stitch_command(const Command& calibrate);

}  // namespace clumen::cli
