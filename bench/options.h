#pragma once

#include <string>
#include <variant>
#include <vector>

#include <clumen/pipeline/schedule.h>

#include "bench/workload.h"

namespace clumen::bench {

struct NamedSchedule {
    /// The flags that differ from the defaults, such as "lanes=4 tile=64x32".
    std::string name;
    Schedule schedule;
};

struct Options {
    std::string device;
    /// In place of each workload's own.
    std::optional<Size> size;
    int rounds = 9;
    /// Empty means all.
    std::vector<std::string> workloads;
    /// Empty means the host's, and a GPU's too.
    std::vector<std::string> clocks;
    std::vector<NamedSchedule> schedules;
    /// If not empty, the frame counts after which to measure resident memory, instead of timing anything.
    std::vector<int> memory_frames;
    /// A handler that leaves the picture as it is. Its cost shows beside the chain without it.
    std::string extra_stage;
    std::string json_file;
    std::string chart_file;
};

/// The options, or the exit status once help or a usage error has been printed.
std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace clumen::bench
