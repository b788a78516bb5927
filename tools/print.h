// Text for people to read.
#pragma once

#include <cstdint>
#include <cstdio>

#include <clumen/base/text.h>
#include <clumen/pipeline/pipeline.h>

namespace clumen::cli {

template <typename... Args>
void print(fmt::format_string<const Args&...> pattern, const Args&... args) {
    std::fputs(format_arguments(pattern, fmt::make_format_args(args...)).c_str(), stdout);
}

/// Throws if anything that was printed did not arrive.
void flush_output();

/// Lines with their cells in columns.
std::string table(const std::vector<std::vector<std::string>>& rows);

/// "1 frame", "2 frames".
std::string counted(uint64_t count, std::string_view noun);
/// "1.5 MiB".
std::string byte_size(uint64_t bytes);

/// Device time a frame, for each kernel and transfer.
std::string profile_table(const std::vector<StepTime>& steps);
double mean_ms(const StepTime& step);

}  // namespace clumen::cli
