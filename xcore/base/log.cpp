#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <clumen/base/log_line.h>

namespace clumen {
namespace {

int threshold_from_environment() {
    const char* setting = std::getenv("CLUMEN_LOG");
    const std::string name = lowercase(setting ? setting : "");
    if (name == "off") return -1;
    for (size_t level = 0; level < log_level_names.size(); ++level)
        if (name == log_level_names[level]) return static_cast<int>(level);
    return static_cast<int>(LogLevel::Warning);
}

std::recursive_mutex sink_mutex;
LogSink current_sink;

}  // namespace

bool log_enabled(LogLevel level) {
    static const int threshold = threshold_from_environment();
    return static_cast<int>(level) <= threshold;
}

void log(LogLevel level, std::string_view message) {
    if (!log_enabled(level)) return;
    const std::scoped_lock lock(sink_mutex);
    if (current_sink) {
        current_sink(level, message);
        return;
    }
    std::fputs(log_line(level, message).c_str(), stderr);
}

LogSink set_log_sink(LogSink sink) {
    const std::scoped_lock lock(sink_mutex);
    return std::exchange(current_sink, std::move(sink));
}

}  // namespace clumen
