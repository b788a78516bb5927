#include <clumen/pipeline/graph.h>
#include <clumen/pipeline/lower/chroma.h>

#include "modules/control/upstream.h"

namespace clumen {
namespace {

/// Where no earlier handler knows.
constexpr double usual_sigma = 3;
/// A neighbour has no weight left at this many standard deviations, in chroma at the first level, and in
/// luma.
constexpr double chroma_reach = 4;
constexpr double luma_reach = 12;

Coefficients level_weights(const Picture& picture, int level) {
    return {2, [upstream = Upstream(picture), level](const FrameState& frame) {
                const Settings& now = frame.settings;
                const double sigma =
                    now.is_set("sigma") ? now.number("sigma") : upstream.noise(frame, usual_sigma);
                const auto weight = [&](double reach) {
                    const double limit = reach * now.number("strength") * sigma / 255;
                    return 1 / (limit * limit + 1e-20);
                };
                // Each level leaves less noise for the next.
                return std::vector{weight(chroma_reach / (1 + 0.5 * level)), weight(luma_reach)};
            }};
}

class ChromaDenoise : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (picture.model == ColorModel::Gray) return picture;
        Planes& planes = picture.planes;
        const Subsampling subsampling = planes[1].grid.subsampling;
        const Plane guide = average_centred_axes(graph, {planes[0]}, subsampling, ChromaSiting::Center)[0];
        for (int level = 0, step = 1 << subsampling.x; step <= settings.number("radius");
             ++level, step *= 2) {
            const int step_x = step >> subsampling.x;
            const int step_y = step >> subsampling.y;
            const Planes chroma =
                graph.add({.source = CLSource::builtin("enhance/chroma_denoise.cl"),
                           .function = "chroma_denoise",
                           .inputs = {Operand::window({guide, planes[1], planes[2]}, step_x, step_y)},
                           .outputs = 2,
                           .coefficients = level_weights(picture, level),
                           .constants = {step_x, step_y}});
            planes = {planes[0], chroma[0], chroma[1]};
        }
        return picture;
    }
};

}  // namespace

HandlerInfo chroma_denoise_handler() {
    return {
        .name = "chroma-denoise",
        .summary = "Smooths coloured noise, and leaves luma as it is",
        .accepts = {.models = {ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "sigma",
              .help = "The noise's standard deviation, in 8-bit codes; else what raw-denoise found, or 3",
              .maximum = 100,
              .live = true},
             {.name = "strength", .help = "Multiplies sigma", .initial = 1.0, .maximum = 8, .live = true},
             {.name = "radius",
              .type = Parameter::Type::Integer,
              .help = "The longest step, in pixels; each doubling adds a pass",
              .initial = 4.0,
              .minimum = 2,
              .maximum = 8}},
        .create = create_handler<ChromaDenoise>,
    };
}

}  // namespace clumen
