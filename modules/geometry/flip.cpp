#include <clumen/pipeline/lower/warp.h>

namespace clumen {
namespace {

class Flip : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const std::string& direction = settings.text("direction");
        const Orientation flip{.quarter_turns = direction == "horizontal" ? 0 : 2,
                               .mirror = direction != "both"};
        Warp warp = turn_warp(picture.width, picture.height, flip);
        return graph.warp(std::move(picture), std::move(warp));
    }
};

}  // namespace

HandlerInfo flip_handler() {
    return {
        .name = "flip",
        .summary = "Mirrors the picture",
        .accepts = {.composes_warps = true},
        .parameters = {{.name = "direction",
                        .type = Parameter::Type::Choice,
                        .help = "horizontal swaps left and right, vertical top and bottom",
                        .initial = "horizontal",
                        .choices = {"horizontal", "vertical", "both"}}},
        .create = create_handler<Flip>,
    };
}

}  // namespace clumen
