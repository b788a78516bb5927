#include "modules/v4l2/mode.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

bool fits(const Mode& mode, const ModeRequest& request) {
    return (!request.pixels || mode.encoding->pixels == request.pixels) &&
           (request.encoding.empty() || mode.encoding->name == request.encoding) &&
           (request.takes_jpeg || !mode.encoding->is_jpeg() || !request.encoding.empty()) &&
           (!request.size || mode.has(*request.size)) && (!request.rate || mode.has(*request.rate));
}

std::string describe(const ModeRequest& request) {
    std::string text = request.pixels ? std::string(request.pixels.name()) : request.encoding;
    if (request.size) text += " " + to_string(*request.size);
    if (request.rate) text += formatted(" at {} frames/s", rate_text(*request.rate));
    return text.empty() ? "that clumen can use" : std::string(trim(text));
}

std::string describe(const Mode& mode) {
    std::string text = to_string(mode.least);
    if (mode.least != mode.most) text += " to " + to_string(mode.most);
    if (mode.least != mode.most && mode.step != Size{1, 1}) text += " in steps of " + to_string(mode.step);
    if (mode.rates.empty()) return text;
    if (mode.rates_are_range)
        return formatted("{} at {} to {}", text, rate_text(mode.rates.back()), rate_text(mode.rates.front()));
    std::vector<std::string> rates(mode.rates.size());
    std::ranges::transform(mode.rates, rates.begin(), rate_text);
    return formatted("{} at {}", text, join(rates, " or "));
}

}  // namespace

bool Mode::has(Size size) const {
    const auto within = [&](int Size::*side) {
        return size.*side >= least.*side && size.*side <= most.*side &&
               (size.*side - least.*side) % step.*side == 0;
    };
    return within(&Size::width) && within(&Size::height);
}

bool Mode::has(Rational rate) const {
    if (rates.empty() || std::ranges::any_of(rates, [&](Rational own) { return is_about(own, rate); }))
        return true;
    return rates_are_range && to_double(rate) >= to_double(rates.back()) &&
           to_double(rate) <= to_double(rates.front());
}

Choice choose_mode(std::span<const Mode> modes, const ModeRequest& request, const Choice& present,
                   const std::string& path) {
    constexpr double smooth_rate = 24;
    const auto size_in = [&](const Mode& mode) {
        return request.size.value_or(mode.has(present.size) ? present.size : mode.most);
    };
    const auto rank = [&](const Mode& mode) {
        const Size size = size_in(mode);
        // A USB camera's large sizes are fast only when compressed.
        const bool slow =
            request.size && !request.rate && !mode.rates.empty() && to_double(mode.rates[0]) < smooth_rate;
        return std::tuple(size == present.size, !slow, mode.encoding == present.encoding,
                          !mode.encoding->is_jpeg(), int64_t{size.width} * size.height);
    };
    const Mode* best = nullptr;
    for (const Mode& mode : modes)
        if (fits(mode, request) && (!best || rank(mode) > rank(*best))) best = &mode;
    if (best) return {best->encoding, size_in(*best)};
    fail(ErrorCode::Unsupported, "'{}' has no mode {}; it has {}", path, describe(request),
         join(describe(modes), "; "));
}

std::vector<std::string> describe(std::span<const Mode> modes) {
    std::vector<std::string> lines;
    for (const Encoding* last = nullptr; const Mode& mode : modes) {
        if (mode.encoding == last)
            lines.back() += ", " + describe(mode);
        else
            lines.push_back(formatted("{}: {}", mode.encoding->name, describe(mode)));
        last = mode.encoding;
    }
    return lines;
}

std::string to_string(Size size) {
    return formatted("{}x{}", size.width, size.height);
}

std::string rate_text(Rational rate) {
    return formatted("{:.4g}", to_double(rate));
}

double to_double(Rational ratio) {
    return static_cast<double>(ratio.num) / ratio.den;
}

bool is_about(Rational rate, Rational other) {
    return std::abs(to_double(rate) / to_double(other) - 1) < 0.01;
}

}  // namespace clumen::v4l2
