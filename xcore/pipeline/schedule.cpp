#include <algorithm>
#include <array>

#include <clumen/base/text.h>
#include <clumen/pipeline/schedule.h>

namespace clumen {
namespace {

constexpr std::array<std::string_view, 4> mode_names{"auto", "inline", "tile", "pass"};

}  // namespace

std::string to_string(WindowMode mode) {
    return std::string(mode_names.at(static_cast<size_t>(mode)));
}

WindowMode parse_window_mode(std::string_view name) {
    const auto* found = std::ranges::find(mode_names, lowercase(name));
    if (found == mode_names.end())
        fail(ErrorCode::InvalidArgument, "unknown window mode '{}'; {}", name,
             suggest(name, {mode_names.begin(), mode_names.end()}));
    return static_cast<WindowMode>(found - mode_names.begin());
}

}  // namespace clumen
