#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <clumen/base/api.h>

namespace clumen {

enum class LogLevel { Error, Warning, Info, Debug };

using LogSink = std::function<void(LogLevel, std::string_view message)>;

/// Whether `CLUMEN_LOG` (off, error, warning, info or debug; warning by default) lets `level` through.
CLUMEN_API bool log_enabled(LogLevel level);

CLUMEN_API void log(LogLevel level, std::string_view message);

/// Sends the process's messages to `sink`, or to standard error if it is empty, and returns the sink before.
/// A sink is called from any thread, one call at a time.
CLUMEN_API LogSink set_log_sink(LogSink sink);

}  // namespace clumen
