#include "tools/values.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <climits>
#include <cmath>
#include <numeric>

#include <clumen/base/text.h>

namespace clumen::cli {
namespace {

std::optional<int64_t> whole_number(std::string_view text, int64_t least, int64_t most = INT64_MAX) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || value < least || value > most) return std::nullopt;
    return value;
}

[[noreturn]] void fail_not(std::string_view text, std::string_view expected) {
    fail(ErrorCode::InvalidArgument, "'{}' is not {}", text, expected);
}

Rational reduced(int64_t num, int64_t den) {
    const int64_t divisor = std::gcd(num, den);
    return {static_cast<int>(num / divisor), static_cast<int>(den / divisor)};
}

}  // namespace

int64_t parse_count(std::string_view text, int64_t least) {
    const auto count = whole_number(text, least);
    if (!count) fail_not(text, formatted("a whole number from {} up", least));
    return *count;
}

std::vector<double> parse_numbers(std::string_view text, const std::vector<size_t>& counts, double least,
                                  double most) {
    std::vector<double> numbers;
    for (const std::string& part : split(text, ',')) {
        const auto number = parse_number(trim(part));
        if (!number || *number < least || *number > most)
            fail_not(part, formatted("a number from {} to {}", least, most));
        numbers.push_back(*number);
    }
    if (std::ranges::count(counts, numbers.size()) > 0) return numbers;
    std::vector<std::string> wanted(counts.size());
    std::ranges::transform(counts, wanted.begin(), [](size_t count) { return std::to_string(count); });
    fail(ErrorCode::InvalidArgument, "'{}' has {} numbers, not {}", text, numbers.size(),
         join(wanted, " or "));
}

std::pair<int, int> parse_size(std::string_view text) {
    const auto parts = split(lowercase(text), 'x');
    const auto width = whole_number(trim(parts.front()), 0, INT_MAX);
    const auto height = whole_number(trim(parts.back()), 0, INT_MAX);
    if (parts.size() != 2 || !width || !height) fail_not(text, "a size, such as 1920x1080");
    const FrameFormat frame{"gray8", static_cast<int>(*width), static_cast<int>(*height)};
    frame.validate();
    return {frame.width, frame.height};
}

Rational parse_rate(std::string_view text) {
    constexpr double slowest = 0.001;
    constexpr double fastest = 100000;
    const auto parts = split(text, '/');
    const auto num = whole_number(parts.front(), 1, INT_MAX);
    const auto den = whole_number(parts.back(), 1, INT_MAX);
    const bool is_ratio = parts.size() == 2 && num && den;
    const double rate = is_ratio ? static_cast<double>(*num) / *den : parse_number(text).value_or(0);
    if (rate < slowest || rate > fastest)
        fail_not(text, formatted("a rate from {} to {}, such as 25 or 30000/1001", slowest, fastest));
    if (is_ratio) return reduced(*num, *den);
    // 29.97 and its kin are how people write the rates of NTSC.
    for (const int nominal : {24, 30, 60, 120})
        if (std::abs(rate - nominal / 1.001) < 0.005) return {nominal * 1000, 1001};
    return reduced(std::llround(rate * 1000), 1000);
}

std::variant<int64_t, io::Time> parse_start(std::string_view text) {
    if (const auto frame = whole_number(text, 0)) return *frame;
    const auto parts = split(text, ':');
    const auto seconds = parse_number(parts.back());
    const auto minutes = parts.size() > 1 ? whole_number(parts[parts.size() - 2], 0, 100000) : std::nullopt;
    const auto hours = whole_number(parts.size() > 2 ? parts.front() : "0", 0, 100000);
    if (parts.size() > 3 || !hours || !minutes || !seconds || *seconds < 0 || *seconds >= 60)
        fail_not(text, "a frame's number, such as 250, or a time, such as 01:30.5");
    return std::chrono::round<io::Time>(
        std::chrono::duration<double>((*hours * 60 + *minutes) * 60 + *seconds));
}

std::pair<std::string, std::string> parse_setting(std::string_view text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) fail_not(text, "KEY=VALUE, such as crf=23");
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::pair<PixelFormat, std::string> parse_input_format(std::string_view text) {
    const std::string name = lowercase(text);
    if (name == "mjpeg" || name == "mjpg") return {{}, "mjpeg"};
    // V4L2's "M" means a buffer for each plane.
    const auto planar =
        name.ends_with('m') ? PixelFormat::find(name.substr(0, name.size() - 1)) : std::nullopt;
    if (planar && planar->plane_count() > 1) return {*planar, formatted("{}m", planar->name())};
    return {PixelFormat(text), ""};
}

PixelFormat parse_output_format(std::string_view text) {
    const PixelFormat pixels(text);
    if (pixels.sample_type() == SampleType::Packed)
        fail(ErrorCode::InvalidArgument, "packed Bayer is for input only; use {}",
             PixelFormat::bayer(pixels.bayer_order(), pixels.bits()).name());
    return pixels;
}

int parse_lanes(std::string_view text) {
    const auto lanes = static_cast<unsigned>(whole_number(text, 1, 16).value_or(0));
    if (!std::has_single_bit(lanes)) fail_not(text, "1, 2, 4, 8 or 16");
    return static_cast<int>(lanes);
}

BuildOptions::Language parse_language(std::string_view text) {
    if (text != "1.1" && text != "1.2" && text != "2.0" && text != "3.0")
        fail_not(text, "1.1, 1.2, 2.0 or 3.0");
    return static_cast<BuildOptions::Language>(10 * (text[0] - '0') + text[2] - '0');
}

}  // namespace clumen::cli
