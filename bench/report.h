#pragma once

#include <string>
#include <vector>

#include "tests/reference/frames.h"

namespace clumen::bench {

/// What was found of one contender on one workload.
struct Result {
    std::string work;
    std::string size;
    std::string clock;
    std::string contender;
    bool is_peer = false;
    /// Against the workload's ideal.
    reference::Difference error;
    /// Why it was not timed.
    std::string failure;
    /// Milliseconds a frame, one for each round.
    std::vector<double> times;
};

struct Resident {
    std::string work;
    std::string contender;
    int frames = 0;
    double megabytes = 0;
};

struct Report {
    std::string device;
    std::vector<Result> results;
    std::vector<Resident> memory;
};

std::string to_table(const Report& report);
std::string to_json(const Report& report);

}  // namespace clumen::bench
