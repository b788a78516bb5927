#include <clumen/pipeline/graph.h>

#include "modules/control/upstream.h"

namespace clumen {
namespace {

class BadPixel : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const auto derive = [upstream = Upstream(picture)](const FrameState& frame) {
            return std::vector{frame.settings.number("threshold"), 0.98 * upstream.saturation(frame)};
        };
        picture.planes = graph.add({.source = CLSource::builtin("isp/bad_pixel.cl"),
                                    .function = "bad_pixel",
                                    .inputs = {Operand::window(picture.planes, 2, 2)},
                                    .coefficients = {2, derive},
                                    .constants = red_site(picture.order)});
        return picture;
    }
};

}  // namespace

HandlerInfo bad_pixel_handler() {
    return {
        .name = "bad-pixel",
        .summary = "Finds hot and dead pixels in each frame, and replaces them",
        .accepts = {.models = {ColorModel::Mosaic}},
        .parameters = {{.name = "threshold",
                        .help = "How far a pixel must stand out from white neighbours; less does in shadows",
                        .initial = 0.08,
                        .maximum = 1,
                        .live = true}},
        .create = create_handler<BadPixel>,
    };
}

}  // namespace clumen
