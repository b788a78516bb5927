#include "modules/lens/rig_inputs.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::lens {
namespace {

Picture take_input(Graph& graph, const Rig& rig, int input) {
    try {
        return graph.take_input();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::InvalidArgument) throw;
        Rig in_order = rig;
        std::ranges::stable_sort(in_order.cameras, {}, &Camera::input);
        fail(error.code(), "camera '{}' has no input: the rig needs {} ({}, in that order), but there {} {}",
             std::ranges::find(rig.cameras, input, &Camera::input)->name, rig.input_count(),
             join(in_order.names(), ", "), input == 1 ? "is" : "are", input);
    }
}

}  // namespace

RigInputs take_rig_inputs(Graph& graph, Picture first, Rig rig, const Accepts& accepts) {
    std::vector<Picture> pictures{graph.convert(std::move(first), accepts)};
    for (int input = 1; input < rig.input_count(); ++input)
        pictures.push_back(graph.convert(take_input(graph, rig, input), accepts));
    for (Camera& camera : rig.cameras)
        camera = camera.fitted(pictures[camera.input].width, pictures[camera.input].height);
    return {std::move(rig), std::move(pictures)};
}

}  // namespace clumen::lens
