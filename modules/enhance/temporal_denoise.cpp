#include "modules/control/metadata_keys.h"
#include "modules/enhance/noise/cut.h"
#include "modules/enhance/noise/motion.h"
#include "modules/enhance/noise/shrinkage.h"

namespace clumen {
namespace {

using noise::History;
using noise::Level;

/// The history is a mean of frames and is never filtered spatially, so its noise stays white and its variance
/// known. What comes out is the history less the noise that is left in it.
class TemporalDenoise : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const Level level(graph, picture, settings, keys::temporal_noise);
        const Planes now = level.channels().split(graph, picture.planes);
        History before{.variance = graph.feedback({picture.width, picture.height, {1, 1}})};
        for (const Plane& plane : now) before.channels.push_back(graph.feedback(plane.grid));

        const bool best = settings.text("quality") == "best";
        History moved = before;
        Plane clean_before;
        if (best) {
            clean_before = graph.feedback(now[0].grid);
            moved = follow_motion(graph, before, find_motion(graph, now[0], clean_before, level));
        }
        const Plane cut = find_cut(graph, now[0], before.channels[0], moved.channels[0], level);
        const History after = accumulate(graph, now, moved, cut, level);
        const Planes clean =
            best ? shrink_remainder(graph, after, level) : smooth_remainder(graph, after, level);

        if (best) graph.feed(clean_before, clean[0]);
        graph.feed(before.variance, after.variance);
        for (size_t c = 0; c < now.size(); ++c) graph.feed(before.channels[c], after.channels[c]);
        picture.planes = level.join(graph, clean);
        return picture;
    }
};

}  // namespace

HandlerInfo temporal_denoise_handler() {
    return {
        .name = "temporal-denoise",
        .summary = "Removes noise from video by averaging frames, except where that would leave a trail",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters = noise::parameters("best", "best follows motion; fast averages only what stands still"),
        .create = create_handler<TemporalDenoise>,
    };
}

}  // namespace clumen
