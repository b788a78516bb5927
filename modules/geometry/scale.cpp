#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/graph.h>

#include "modules/common/warp_parameters.h"

namespace clumen {
namespace {

/// The side that keeps the shape: exact if it can be, and otherwise even, as most encoders take no other.
int other_side(int side, int to, int from) {
    if (side * to % from == 0) return std::max(side * to / from, min_frame_size);
    return std::max(2 * static_cast<int>(std::lround(0.5 * side * to / from)), min_frame_size);
}

AxisMap stretch(int from, int to) {
    const double ratio = 1.0 * from / to;
    return {ratio, 0.5 * ratio - 0.5};
}

Filter filter_named(const std::string& method) {
    if (method == "area") return Filter::Area;
    return method == "bilinear" ? Filter::Bilinear : Filter::Bicubic;
}

class Scale : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        int width = settings.is_set("width") ? settings.integer("width") : 0;
        int height = settings.is_set("height") ? settings.integer("height") : 0;
        if (!width && !height) {
            width = graph.requested_output().width;
            height = graph.requested_output().height;
        }
        if (!width && !height) {
            graph.warn("scale does nothing without width= or height=");
            return picture;
        }
        if (!width) width = other_side(picture.width, height, picture.height);
        if (!height) height = other_side(picture.height, width, picture.width);
        Warp warp{.width = width,
                  .height = height,
                  .x = stretch(picture.width, width),
                  .y = stretch(picture.height, height),
                  .filter = filter_named(settings.text("method"))};
        return graph.warp(std::move(picture), std::move(warp));
    }
};

}  // namespace

HandlerInfo scale_handler() {
    return {
        .name = "scale",
        .summary = "Resizes the picture, with no aliasing when it shrinks",
        .accepts = accepts_to_warp(),
        .parameters = {size_parameter("width", "Output columns; else what keeps the shape"),
                       size_parameter("height", "Output rows; else what keeps the shape"),
                       {.name = "method",
                        .type = Parameter::Type::Choice,
                        .help = "bicubic is the sharpest; bilinear and area do not ring",
                        .initial = "bicubic",
                        .choices = {"bilinear", "bicubic", "area"}}},
        .create = create_handler<Scale>,
    };
}

}  // namespace clumen
