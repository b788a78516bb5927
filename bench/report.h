#pragma once

#include <string>
#include <vector>

#include "tests/reference/frames.h"

namespace clumen::bench {

enum class Role {
    Own,
    Peer,
    Limit,  ///< It only moves the bytes.
};

/// What was found of one contender on one workload.
struct Result {
    std::string work;
    /// Of the input.
    int width = 0;
    int height = 0;
    std::string clock;
    std::string contender;
    Role role = Role::Own;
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

/// A table, in parts that can be printed as they are measured.
std::string table_head(const Report& report, bool of_times);
std::string table_rows(const Report& report, const std::string& work);

std::string to_json(const Report& report);

}  // namespace clumen::bench
