#include "modules/enhance/noise/motion.h"

#include <cmath>

#include <clumen/pipeline/plan/shape.h>

#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {
namespace {

constexpr int halvings = 4;

}  // namespace

Planes find_motion(Graph& graph, const Plane& now, const Plane& before, const Level& level) {
    Planes pyramid = unpacked(graph, {now});
    for (int i = 0; i < halvings; ++i) pyramid.push_back(means_of_squares(graph, {pyramid.back()}, 2)[0]);

    Planes motion(2, pyramid.back());  // The top level does not read them.
    for (int scale = halvings; scale >= 0; --scale) {
        const Plane& plane = pyramid[scale];
        const Grid blocks{divide_up(plane.grid.width, 8), divide_up(plane.grid.height, 8)};
        const auto derive = [=](const FrameState& frame) {
            // The smaller copies have little noise, so they are matched with the last frame's as they are.
            const double variance =
                std::pow(level.sigma(frame, 0), 2) * (scale == 0 ? 1 : std::ldexp(2, -2 * scale));
            return std::vector<double>{variance, scale == halvings ? 1.0 : 0.0, scale == 0 ? 1.0 : 0.0, 0};
        };
        motion =
            add_pass(
                graph, {"match.cl", "match_blocks", 1, one_per_block(blocks)},
                {.label = "match blocks",
                 .inputs = {plane, scale == 0 ? before : graph.at_frame(plane, -1), motion[0], motion[1]},
                 .outputs = {blocks, blocks, blocks},
                 .coefficients = {4, derive}})
                .planes;
    }
    return motion;
}

History follow_motion(Graph& graph, const History& history, const Planes& motion) {
    const size_t channels = history.channels.size();
    const Subsampling chroma = history.channels.back().grid.subsampling;
    Pass pass{.label = "move blocks",
              .inputs = history.channels,
              .coefficients = Coefficients::fixed({1.0 * chroma.x, 1.0 * chroma.y})};
    pass.inputs.push_back(history.variance);
    for (const Plane& plane : pass.inputs) pass.outputs.push_back(plane.grid);
    pass.inputs.insert(pass.inputs.end(), motion.begin(), motion.end());
    Planes moved =
        add_pass(graph, {"move.cl", "move_blocks", channels, one_per_block(motion[0].grid, channels)},
                 std::move(pass))
            .planes;
    const Plane variance = moved.back();
    moved.pop_back();
    return {std::move(moved), variance};
}

}  // namespace clumen::noise
