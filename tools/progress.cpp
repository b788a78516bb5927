#include "tools/progress.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <sys/ioctl.h>
#include <unistd.h>

#include <clumen/base/log_line.h>

#include "tools/print.h"

namespace clumen::cli {
namespace {

/// One write, so that threads do not cut into each other's lines.
void replace_line(const std::string& text) {
    std::fputs(("\r\033[K" + text).c_str(), stderr);
}

int terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
    const int64_t whole = std::llround(seconds);
    if (whole < 3600) return formatted("{}:{:02}", whole / 60, whole % 60);
    return formatted("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string progress_line(int64_t done, std::optional<int64_t> total, double seconds, int columns) {
    const double rate = static_cast<double>(done) / std::max(seconds, 1e-6);
    std::string line =
        formatted("{}  {:.1f} frames/s  {}", counted(done, "frame"), rate, clock_time(seconds));
    // A container's count may be too low.
    if (total && done > 0 && done <= *total) {
        const double part = static_cast<double>(done) / static_cast<double>(*total);
        line = formatted("{:3}%  {}/{} frames  {:.1f} frames/s  {} left", static_cast<int>(100 * part), done,
                         *total, rate, clock_time(static_cast<double>(*total - done) / rate));
        const int width = std::min(columns - 56, 40);
        if (width >= 10)
            line = formatted("[{:-<{}}] {}", std::string(std::lround(part * width), '#'), width, line);
    }
    return line.substr(0, std::max(columns - 1, 0));
}

Progress::Progress(std::optional<int64_t> total) : total_(total), is_terminal_(isatty(STDERR_FILENO) != 0) {
    if (!is_terminal_) return;
    set_log_sink([](LogLevel level, std::string_view message) { replace_line(log_line(level, message)); });
}

Progress::~Progress() {
    if (!is_terminal_) return;
    set_log_sink({});
    replace_line("");
}

double Progress::seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Progress::advance() {
    ++done_;
    if (!is_terminal_ || Clock::now() < next_update_) return;
    next_update_ = Clock::now() + std::chrono::milliseconds(100);
    replace_line(progress_line(done_, total_, seconds(), terminal_columns()));
}

void Progress::finish(const std::string& what) const {
    if (is_terminal_)
        replace_line(formatted("{} {} in {:.2f} s\n", counted(done_, "frame"), what, seconds()));
}

}  // namespace clumen::cli
