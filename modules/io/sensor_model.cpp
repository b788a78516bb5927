#include "modules/io/sensor_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <clumen/base/text.h>

namespace clumen::io {
namespace {

struct Range {
    double least;
    double most;
    bool whole = false;
};

const std::map<std::string, Range> ranges{{"light", {-20, 20}},   {"temperature", {1500, 20000}},
                                          {"focus", {0, 1}},      {"flicker", {0, 1000}},
                                          {"bad-pixels", {0, 1}}, {"seed", {0, 4095, true}}};

double number_in(const Range& range, const std::string& text, std::string_view what) {
    const auto number = parse_number(trim(text));
    if (!number || *number < range.least || *number > range.most ||
        (range.whole && *number != std::round(*number)))
        fail(ErrorCode::InvalidArgument, "sim: {} takes a {}number from {} to {}, not '{}'", what,
             range.whole ? "whole " : "", range.least, range.most, text);
    return *number;
}

Script* script_named(SensorModel& model, const std::string& name) {
    if (name == "focus") return model.subject ? &*model.subject : &model.subject.emplace();
    return name == "light" ? &model.light : name == "temperature" ? &model.temperature : nullptr;
}

void apply(SensorModel& model, const std::string& option) {
    const std::vector<std::string> sides = split(option, '=');
    if (sides.size() != 2 || sides[0].empty())
        fail(ErrorCode::InvalidArgument, "sim: '{}' is not KEY=VALUE or KEY@FRAME=VALUE", option);
    const size_t at = sides[0].find('@');
    const std::string name(trim(sides[0].substr(0, at)));
    if (!ranges.contains(name)) {
        std::vector<std::string> names;
        names.reserve(ranges.size());
        for (const auto& [known, range] : ranges) names.push_back(known);
        fail(ErrorCode::InvalidArgument, "sim: has no option '{}'; {}", name, suggest(name, names));
    }
    const double value = number_in(ranges.at(name), sides[1], name);
    Script* script = script_named(model, name);
    if (at != std::string::npos) {
        if (!script)
            fail(ErrorCode::InvalidArgument, "sim: only light, temperature and focus can change at a frame");
        script->changes[std::llround(number_in({0, 1e9, true}, sides[0].substr(at + 1), "a frame"))] = value;
    } else if (script) {
        script->initial = value;
    } else if (name == "seed") {
        model.seed = std::llround(value);
    } else {
        (name == "flicker" ? model.mains : model.bad_pixels) = value;
    }
}

}  // namespace

SensorModel SensorModel::parse(std::string_view text) {
    SensorModel model;
    if (text.empty()) return model;
    for (const std::string& option : split(text, ',')) apply(model, option);
    return model;
}

// Wien's approximation to a black body, at one wavelength for each channel.
std::array<double, 3> SensorModel::white_at(double kelvin) const {
    constexpr std::array nanometres{605.0, 535.0, 470.0};
    constexpr double second_radiation_constant = 1.4388e7;  // Nanometre kelvins.
    const double warmer = second_radiation_constant * (1 / kelvin - 1 / usual_temperature);
    std::array<double, 3> white = illuminant;
    for (size_t c = 0; c < 3; ++c) white[c] *= std::exp(warmer * (1 / nanometres[1] - 1 / nanometres[c]));
    return white;
}

double SensorModel::light_between(double start, double end) const {
    // A lamp peaks twice in each cycle of the mains. This is as deep as a fluorescent tube's flicker.
    constexpr double depth = 0.4;
    const double omega = 4 * std::numbers::pi * mains;
    const double ripple = mains > 0 ? depth * (std::sin(omega * end) - std::sin(omega * start)) / omega : 0;
    return (end - start + ripple) / usual_exposure;
}

}  // namespace clumen::io
