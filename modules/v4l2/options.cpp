#include "modules/v4l2/options.h"

#include <cmath>
#include <functional>
#include <map>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

double parse_within(std::string_view text, double least, double most) {
    const auto number = parse_number(text);
    if (!number || *number < least || *number > most)
        fail(ErrorCode::InvalidArgument, "'{}' is not a number from {} to {}", text, least, most);
    return *number;
}

int parse_whole(std::string_view text, int least, int most) {
    const double number = parse_within(text, least, most);
    if (number != std::floor(number)) fail(ErrorCode::InvalidArgument, "'{}' is not a whole number", text);
    return static_cast<int>(number);
}

MemoryKind parse_memory(std::string_view text) {
    if (text == "auto") return MemoryKind::Automatic;
    if (text == "mmap") return MemoryKind::Mmap;
    if (text == "dmabuf") return MemoryKind::DmaBuf;
    fail(ErrorCode::InvalidArgument, "'{}' is not auto, mmap or dmabuf", text);
}

}  // namespace

void Options::set(std::string_view setting) {
    constexpr int longest_delay = 16;
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos)
        fail(ErrorCode::InvalidArgument, "the camera option '{}' is not KEY=VALUE", setting);
    const std::string key(setting.substr(0, equals));
    const std::string_view value = setting.substr(equals + 1);
    const std::map<std::string, std::function<void()>> setters{
        {"black-level", [&] { black_level = parse_within(value, 0, 65535); }},
        {"buffers", [&] { buffers = parse_whole(value, 2, 32); }},
        {"exposure-delay", [&] { exposure_delay = parse_whole(value, 0, longest_delay); }},
        {"focus-delay", [&] { focus_delay = parse_whole(value, 0, longest_delay); }},
        {"gain-delay", [&] { gain_delay = parse_whole(value, 0, longest_delay); }},
        {"gain-law", [&] { gain_law = GainLaw::parse(value); }},
        {"lens", [&] { lens = value; }},
        {"line-time", [&] { line_time = 1e-6 * parse_within(value, 0.01, 1e5); }},
        {"memory", [&] { memory = parse_memory(value); }},
        {"timeout", [&] { timeout = std::chrono::duration<double>(parse_within(value, 0.01, 86400)); }},
    };
    if (!setters.contains(key)) {
        std::vector<std::string> keys;
        keys.reserve(setters.size());
        for (const auto& setter : setters) keys.push_back(setter.first);
        fail(ErrorCode::InvalidArgument, "unknown camera option '{}'; {}", key, suggest(key, keys));
    }
    try {
        setters.at(key)();
    } catch (const Error& error) {
        fail(ErrorCode::InvalidArgument, "camera option {}: {}", key, error.what());
    }
}

}  // namespace clumen::v4l2
