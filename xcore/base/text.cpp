#define FMT_HEADER_ONLY
#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include <clumen/base/text.h>

namespace clumen {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min(
                {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

}  // namespace

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    const size_t first = text.find_first_not_of(blank);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char c : text) {
        if (c == separator)
            parts.emplace_back();
        else
            parts.back() += c;
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string suggest(std::string_view word, const std::vector<std::string>& names) {
    const std::string typed = lowercase(word.substr(0, 64));
    // A composite's parameter, typed without its stage.
    const auto whole =
        std::ranges::find_if(names, [&](const std::string& name) { return name.ends_with('.' + typed); });
    if (whole != names.end()) return formatted("did you mean '{}'?", *whole);
    const std::string* nearest = nullptr;
    size_t least = std::max<size_t>(typed.size() / 3, 1) + 1;
    for (const std::string& name : names) {
        size_t distance = edit_distance(typed, name);
        const bool abbreviates = typed.size() > 2 && name.find(typed) != std::string::npos;
        if (abbreviates && !nearest) distance = std::min(distance, least - 1);
        if (distance < least && distance < typed.size() + (name == typed)) {
            least = distance;
            nearest = &name;
        }
    }
    return nearest ? formatted("did you mean '{}'?", *nearest) : "choose from " + join(names, ", ");
}

}  // namespace clumen
