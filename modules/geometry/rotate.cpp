#include <cmath>
#include <numbers>

#include <clumen/pipeline/lower/warp.h>
#include <clumen/pipeline/regions.h>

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

/// Makes each region the upright box around what it becomes in a `free_turn` of `picture`.
void turn_regions(Graph& graph, const Picture& picture, double degrees) {
    const auto turn = [c = std::cos(degrees * std::numbers::pi / 180),
                       s = std::sin(degrees * std::numbers::pi / 180), framing = picture.framing,
                       across = picture.width / 2.0,
                       down = picture.height / 2.0](const FrameState& frame, std::span<const int64_t>) {
        const std::vector<RegionOfInterest> regions = regions_of(frame.metadata);
        erase_regions(frame.metadata);
        for (const RegionOfInterest& region : regions) {
            const RegionOfInterest from = from_input(region, framing);
            const double x = from.x + from.width / 2 - across;
            const double y = from.y + from.height / 2 - down;
            RegionOfInterest to = from;
            to.width = std::abs(c) * from.width + std::abs(s) * from.height;
            to.height = std::abs(s) * from.width + std::abs(c) * from.height;
            to.x = across + c * x - s * y - to.width / 2;
            to.y = down + s * x + c * y - to.height / 2;
            add_region(frame.metadata, to_input(to, framing));
        }
    };
    graph.add(HostStep{.label = "turn regions", .run = turn, .history = 0});
    graph.shared<RegionTrail>().carried = true;
}

class Rotate : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const double angle = settings.number("angle");
        const bool is_exact = std::fmod(angle, 90) == 0;
        if (!is_exact) turn_regions(graph, picture, angle);
        Warp warp = is_exact ? turn_warp(picture.width, picture.height,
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
