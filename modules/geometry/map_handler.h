// What the handlers that resample through a map have in common.
#pragma once

#include <algorithm>
#include <cmath>

#include <clumen/pipeline/graph.h>

#include "modules/geometry/size_parameter.h"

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

/// Those of the parameters `names` that are set, for `CLImageHandler::files`.
inline std::vector<std::filesystem::path> files_named(const Settings& settings,
                                                      std::initializer_list<std::string_view> names) {
    std::vector<std::filesystem::path> files;
    for (const std::string_view name : names)
        if (settings.is_set(name)) files.emplace_back(settings.text(name));
    return files;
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
