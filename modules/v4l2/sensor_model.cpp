#include "modules/v4l2/sensor_model.h"

#include <cmath>
#include <map>

#include <clumen/base/text.h>

namespace clumen::v4l2 {

GainLaw GainLaw::parse(std::string_view text) {
    const std::map<std::string, Kind> kinds{{"linear", Linear}, {"reciprocal", Reciprocal}, {"db", Decibels}};
    const std::vector<std::string> parts = split(lowercase(text), ':');
    const auto constant = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
    if (!constant || *constant <= 0 || !kinds.contains(parts[0]))
        fail(ErrorCode::InvalidArgument, "'{}' is not a law such as linear:16, reciprocal:256 or db:0.3",
             text);
    return {kinds.at(parts[0]), *constant};
}

double GainLaw::factor(double code) const {
    if (kind == Linear) return code / constant;
    return kind == Reciprocal ? constant / (constant - code) : std::pow(10, code * constant / 20);
}

double GainLaw::code(double factor) const {
    if (kind == Linear) return factor * constant;
    return kind == Reciprocal ? constant - constant / factor : 20 * std::log10(factor) / constant;
}

SensorModel SensorModel::of(std::string_view entity) {
    const auto linear = [](double unity) { return GainLaw{GainLaw::Linear, unity}; };
    const auto reciprocal = [](double pole) { return GainLaw{GainLaw::Reciprocal, pole}; };
    const auto decibels = [](double step) { return GainLaw{GainLaw::Decibels, step}; };
    constexpr SensorDelays together{.exposure = 2, .gain = 2};
    // The figures are those that libcamera and Raspberry Pi's tuning files record for these sensors.
    const std::map<std::string, SensorModel> known{
        {"imx214", {reciprocal(512), 4096}},
        {"imx219", {reciprocal(256), 4096}},
        {"imx258", {reciprocal(512), 4096}},
        {"imx283", {reciprocal(2048), 3200}},
        {"imx290", {decibels(0.3), 3840, together}},
        {"imx296", {decibels(0.1), {}, together}},
        {"imx327", {decibels(0.3), 3840, together}},
        {"imx335", {decibels(0.3), 3200}},
        {"imx415", {decibels(0.3), {}, together}},
        {"imx462", {decibels(0.3), 3840, together}},
        {"imx477", {reciprocal(1024), 4096, together}},
        {"imx708", {reciprocal(1024), 4096, together}},
        {"ov01a10", {linear(256), 4096}},
        {"ov13858", {linear(128)}},
        {"ov2685", {linear(128)}},
        {"ov2740", {linear(128), 4096}},
        {"ov4689", {linear(128), 1024}},
        {"ov5640", {linear(16), 1024}},
        {"ov5647", {linear(16), 1024, together}},
        {"ov5670", {linear(128)}},
        {"ov5675", {linear(128), 4096}},
        {"ov5693", {linear(16)}},
        {"ov64a40", {linear(128), {}, together}},
        {"ov8858", {linear(128)}},
        {"ov8865", {linear(128)}},
    };
    // Vendors' kernels decorate the model: "imx708_wide", "m00_b_ov5647 1-0036".
    const std::string name = lowercase(entity);
    for (const auto& [model, facts] : known)
        if (name.find(model) != std::string::npos) return facts;
    return {};
}

}  // namespace clumen::v4l2
