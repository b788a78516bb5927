#include <cmath>
#include <numbers>

#include <clumen/pipeline/lower/warp.h>

namespace clumen {
namespace {

/// A clockwise turn about the centre: each output pixel looks anticlockwise for its source.
Warp free_turn(int width, int height, double degrees) {
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    const double x = (width - 1) / 2.0;
    const double y = (height - 1) / 2.0;
    return {.width = width,
            .height = height,
            .filter = Filter::Bicubic,
            .map = Stage{
                .source = CLSource::builtin("core/warp.cl"),
                .function = "warp_affine",
                .coefficients = Coefficients::fixed({c, s, x - c * x - s * y, -s, c, y + s * x - c * y})}};
}

class Rotate : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const double angle = settings.number("angle");
        Warp warp = std::fmod(angle, 90) == 0 ? turn_warp(picture.width, picture.height,
                                                          {.quarter_turns = static_cast<int>(angle / 90)})
                                              : free_turn(picture.width, picture.height, angle);
        return graph.warp(std::move(picture), std::move(warp));
    }
};

}  // namespace

HandlerInfo rotate_handler() {
    return {
        .name = "rotate",
        .summary = "Turns the picture clockwise",
        .accepts = {.composes_warps = true},
        .parameters = {{.name = "angle",
                        .help =
                            "Degrees. Quarter turns are exact; others keep the size and leave black corners",
                        .initial = 90.0,
                        .minimum = -360,
                        .maximum = 360}},
        .create = create_handler<Rotate>,
    };
}

}  // namespace clumen
