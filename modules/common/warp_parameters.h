// The parameters that the handlers which resample a picture have in common.
#pragma once

#include <algorithm>
#include <cmath>

#include <clumen/pipeline/graph.h>

namespace clumen {

inline Accepts accepts_to_warp() {
    return {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}, .composes_warps = true};
}

inline Parameter method_parameter() {
    return {.name = "method",
            .type = Parameter::Type::Choice,
            .help = "bilinear is the faster, bicubic the sharper",
            .initial = "bilinear",
            .choices = {"bilinear", "bicubic"}};
}

inline Filter method_of(const Settings& settings) {
    return settings.text("method") == "bicubic" ? Filter::Bicubic : Filter::Bilinear;
}

/// In degrees, and live.
inline Parameter angle_parameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .help = std::move(help),
            .initial = 0.0,
            .minimum = -360,
            .maximum = 360,
            .live = true};
}

/// A width or height in pixels, with no default.
inline Parameter size_parameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = Parameter::Type::Integer,
            .help = std::move(help),
            .minimum = min_frame_size,
            .maximum = max_frame_size};
}

/// The nearest even size, as most encoders take no other.
inline int even_size(double size) {
    return 2 * static_cast<int>(std::lround(std::clamp(size / 2, 1.0, 1e6)));
}

/// The parameters `width` and `height`. One that is not set keeps the shape of the usual size.
inline Grid chosen_size(const Settings& settings, int usual_width, int usual_height) {
    const int width = settings.is_set("width") ? settings.integer("width") : 0;
    const int height = settings.is_set("height") ? settings.integer("height") : 0;
    if (!width && !height) return {usual_width, usual_height};
    return {width ? width : even_size(1.0 * usual_width * height / usual_height),
            height ? height : even_size(1.0 * usual_height * width / usual_width)};
}

}  // namespace clumen
