#pragma once

#include <filesystem>
#include <string>

namespace clumen::test {

struct Outcome {
    /// As a shell reports it: 128 and up for a signal.
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a shell script, in which `clumen` is the command that was just built.
Outcome shell(const std::string& script, const std::filesystem::path& folder = ".");

}  // namespace clumen::test
