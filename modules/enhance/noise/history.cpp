#include "modules/enhance/noise/history.h"

#include <cmath>

#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {
namespace {

Stage recursion_stage(std::string function, std::vector<Operand> inputs) {
    return stage_in("recursion.cl", std::move(function), std::move(inputs));
}

/// For each 2x2 block, how far `now` is from `history`, in units of the noise.
Planes measure_change(Graph& graph, const Planes& now, const History& history, const Plane& cut,
                      const Level& level) {
    const Planes& before = history.channels;
    Stage stage = recursion_stage(
        "gray_change",
        {Operand::block({now[0], before[0]}), Operand::point({history.variance}), Operand::anywhere(cut)});
    stage.outputs = 2;
    stage.grid = history.variance.grid;
    stage.coefficients = {3, [level](const FrameState& frame) {
                              return std::vector{1 / level.sigma(frame, 0), 1 / level.sigma(frame, 1),
                                                 1 / level.sigma(frame, 2)};
                          }};
    if (now.size() > 1) {
        stage.function = "color_change";
        stage.inputs.push_back(Operand::block({now[1], now[2], before[1], before[2]}));
        stage.outputs = 4;
        stage.constants = {2 >> now[1].grid.subsampling.x, 2 >> now[1].grid.subsampling.y};
    }
    return graph.add(std::move(stage));
}

Planes sum_along(Graph& graph, Planes planes, int dx, int dy) {
    for (Plane& plane : planes) {
        Stage stage = recursion_stage("sum_along", {Operand::window({plane}, 2 * dx, 2 * dy)});
        stage.constants = {dx, dy};
        plane = graph.add(std::move(stage))[0];
    }
    return planes;
}

}  // namespace

History accumulate(Graph& graph, const Planes& now, History history, const Plane& cut, const Level& level) {
    const Planes change =
        sum_along(graph, sum_along(graph, measure_change(graph, now, history, cut, level), 1, 0), 0, 1);
    history.variance =
        graph.add(recursion_stage(now.size() > 1 ? "color_gain" : "gray_gain",
                                  {Operand::point(change), Operand::point({history.variance})}))[0];
    for (size_t c = 0; c < now.size(); ++c)
        history.channels[c] =
            graph.add(recursion_stage("accumulate", {Operand::point({now[c], history.channels[c]}),
                                                     Operand::window({history.variance}, 0, 0)}))[0];
    return history;
}

Planes smooth_remainder(Graph& graph, const History& history, const Level& level) {
    Planes smoothed;
    // From a copy, the window reads a tile, which a CPU does faster than it picks taps out of rows.
    for (const Plane& plane : unpacked(graph, history.channels)) {
        Stage stage = recursion_stage(
            "smooth_remainder", {Operand::window({plane}, 1, 1), Operand::window({history.variance}, 0, 0)});
        stage.coefficients = {1, [level, channel = smoothed.size()](const FrameState& frame) {
                                  return std::vector{std::pow(level.sigma(frame, channel), 2)};
                              }};
        smoothed.push_back(graph.add(std::move(stage))[0]);
    }
    return smoothed;
}

}  // namespace clumen::noise
