// Text helpers that ignore the locale. Not installed; each binary links its own copy.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include <clumen/base/error.h>

namespace clumen {

/// fmt's formatter, compiled once, so that other files parse only its small header.
std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// Were it named `format`, a `std::string` argument would make a call ambiguous with `std::format`.
template <typename... Args>
std::string formatted(fmt::format_string<const Args&...> pattern, const Args&... args) {
    return format_arguments(pattern, fmt::make_format_args(args...));
}

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<const Args&...> pattern, const Args&... args) {
    throw Error(code, format_arguments(pattern, fmt::make_format_args(args...)));
}

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The finite number that the whole of `text` spells, with a decimal point.
std::optional<double> parse_number(std::string_view text);

/// "did you mean 'x'?" if one of `names` is close to `word`, and otherwise "choose from a, b, c".
std::string suggest(std::string_view word, const std::vector<std::string>& names);

}  // namespace clumen
