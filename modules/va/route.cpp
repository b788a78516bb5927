#include <array>

#include "modules/va/dmabuf.h"
#include "modules/va/extensions.h"

namespace clumen::interop {

std::vector<Route> all_routes() {
    using enum Route;
    return {Khronos, Arm, Intel, Mapped, Derived, Copy};
}

std::string to_string(Route route) {
    constexpr std::array names{"khronos", "arm", "intel", "mapped", "derived", "copy"};
    return names.at(static_cast<size_t>(route));
}

Route parse_route(std::string_view name) {
    std::vector<std::string> names;
    for (const Route route : all_routes())
        if (names.emplace_back(to_string(route)) == lowercase(name)) return route;
    fail(ErrorCode::InvalidArgument, "unknown route '{}'; {}", name, suggest(name, names));
}

std::string to_string(Copying copying) {
    constexpr std::array names{"no copy", "a copy on the device", "a copy through the host"};
    return names.at(static_cast<size_t>(copying));
}

std::string to_string(const RouteReport& report) {
    std::string text = formatted("{} ({})", to_string(report.route), to_string(report.copying));
    for (const auto& [route, reason] : report.refusals)
        text += formatted("; not {}: {}", to_string(route), reason);
    return text;
}

std::optional<std::string> obstacle(Route route, const CLDevice& device) {
    try {
        if (route == Route::Khronos) KhronosCalls{device};
        if (route == Route::Arm) ArmCalls{device};
        if (route == Route::Intel) IntelCalls{device};
    } catch (const Error& error) {
        return error.what();
    }
    if ((route == Route::Mapped || route == Route::Derived) && !device.info().unified_memory)
        return "the device does not share the host's memory";
    return std::nullopt;
}

}  // namespace clumen::interop
