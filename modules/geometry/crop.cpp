#include <clumen/base/text.h>
#include <clumen/pipeline/graph.h>

#include "modules/common/warp_parameters.h"

namespace clumen {
namespace {

class Crop : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const int x = settings.integer("x");
        const int y = settings.integer("y");
        const int width = settings.is_set("width") ? settings.integer("width")
                                                   : std::max(picture.width - x, min_frame_size);
        const int height = settings.is_set("height") ? settings.integer("height")
                                                     : std::max(picture.height - y, min_frame_size);
        if (x + width > picture.width || y + height > picture.height)
            fail(ErrorCode::InvalidArgument, "crop: {}x{} at ({}, {}) reaches outside the {}x{} picture",
                 width, height, x, y, picture.width, picture.height);
        return graph.warp(std::move(picture),
                          {.width = width, .height = height, .x = {1, 1.0 * x}, .y = {1, 1.0 * y}});
    }
};

Parameter edge_parameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = Parameter::Type::Integer,
            .help = std::move(help),
            .initial = 0.0,
            .maximum = max_frame_size - min_frame_size};
}

}  // namespace

HandlerInfo crop_handler() {
    return {
        .name = "crop",
        .summary = "Keeps a rectangle of the picture",
        .accepts = {.composes_warps = true},
        .parameters = {edge_parameter("x", "The first column kept"),
                       edge_parameter("y", "The first row kept"),
                       size_parameter("width", "Columns kept; else up to the right edge"),
                       size_parameter("height", "Rows kept; else down to the bottom edge")},
        .create = create_handler<Crop>,
    };
}

}  // namespace clumen
