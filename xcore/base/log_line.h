#pragma once

#include <array>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen {

inline constexpr std::array<std::string_view, 4> log_level_names{"error", "warning", "info", "debug"};

/// A message as standard error shows it, line feed included.
inline std::string log_line(LogLevel level, std::string_view message) {
    return formatted("clumen: {}: {}\n", log_level_names[static_cast<size_t>(level)], message);
}

}  // namespace clumen
