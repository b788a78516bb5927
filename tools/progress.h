#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace clumen::cli {

/// "[####------]  40%  120/300 frames  60.0 frames/s  0:03 left", in fewer than `columns` characters.
std::string progress_line(int64_t done, std::optional<int64_t> total, double seconds, int columns);

/// A progress bar on standard error, if that is a terminal. Messages that are logged meanwhile go above it.
class Progress {
public:
    explicit Progress(std::optional<int64_t> total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance();
    /// Leaves the count of frames, then `what`, in the bar's place.
    void finish(const std::string& what) const;

    int64_t done() const { return done_; }

private:
    using Clock = std::chrono::steady_clock;

    double seconds() const;

    std::optional<int64_t> total_;
    bool is_terminal_;
    int64_t done_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_update_ = start_;
};

}  // namespace clumen::cli
