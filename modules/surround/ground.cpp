#include "modules/surround/ground.h"

#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/host_planes.h>

#include "modules/surround/matching.h"
#include "modules/surround/mesh.h"

namespace clumen::surround {
namespace {

using namespace lens;

/// A stage that calls `camera_color` on a camera's picture.
Stage reading(std::string label, std::string function, const RigInputs& inputs, size_t camera) {
    Stage stage{.label = std::move(label),
                .source = CLSource::builtin("surround/cameras.cl"),
                .function = std::move(function),
                .outputs = 3};
    const Picture& picture = inputs.pictures[inputs.rig.cameras[camera].input];
    const Planes& planes = picture.planes;
    stage.inputs = {Operand::anywhere(planes[0]), Operand::anywhere(planes[1]), Operand::anywhere(planes[2])};
    const Subsampling halved = planes[1].grid.subsampling;
    stage.constants = {halved.x || halved.y};

    std::vector<double> k =
        (picture.model == ColorModel::Yuv ? rgb_to_yuv_matrix(picture.color.matrix).inverse() : Matrix3{})
            .rows();
    for (const auto& [shift, centred] : {std::pair{halved.x, centred_x(picture.color.siting)},
                                         {halved.y, centred_y(picture.color.siting)}}) {
        k.push_back(shift ? 0.5 : 1);
        k.push_back(shift && centred ? -0.25 : 0);
    }
    stage.table.assign(k.begin(), k.end());
    return stage;
}

Coefficients gains_of(size_t camera) {
    return {3, [camera](const FrameState& frame) {
                const double* gains = &frame.notes.at("gains")[3 * camera];
                return frame.settings.enabled("match") ? std::vector(gains, gains + 3) : std::vector(3, 1.0);
            }};
}

void add_matching(Graph& graph, const RigInputs& inputs, const Outline& vehicle) {
    const auto matching = std::make_shared<Matching>(inputs.rig, vehicle);
    const auto colors = std::make_shared<std::vector<Matching::Colors>>(inputs.rig.cameras.size());
    for (size_t camera = 0; camera < colors->size(); ++camera) {
        Stage probe = reading("surround probes", "surround_probe", inputs, camera);
        probe.grid = Grid{Matching::side, Matching::side};
        std::ranges::copy(matching->places(camera), std::back_inserter(probe.table));
        const Fetched fetched = fetch(graph, graph.add(std::move(probe)));
        graph.add(HostStep{.label = "surround matching",
                           .statistics = fetched.statistics,
                           .run = [=](const FrameState& frame, std::span<const int64_t> words) {
                               for (size_t c = 0; c < 3; ++c) (*colors)[camera][c] = fetched.plane(words, c);
                               if (camera + 1 == colors->size())
                                   frame.notes["gains"] = matching->update(*colors, frame.index == 0);
                           }});
    }
}

}  // namespace

Planes add_ground(Graph& graph, const RigInputs& inputs, const Viewer& viewer, Filter filter) {
    add_matching(graph, inputs, viewer.vehicle);
    const auto mesh = std::make_shared<Mesh>(inputs.rig, viewer);
    const Planes nodes =
        graph.add(HostPlanes{.label = "surround mesh",
                             .grids = {mesh->grid()},
                             .fill = [mesh](const FrameState& frame, std::span<float> samples) {
                                 std::ranges::copy(mesh->nodes(frame.settings), samples.begin());
                             }});
    Planes sum;
    for (size_t camera = 0; camera < inputs.rig.cameras.size(); ++camera) {
        Stage stage = reading("surround", sum.empty() ? "surround_first" : "surround_next", inputs, camera);
        stage.coefficients = gains_of(camera);
        for (int layer = 0; layer < 3; ++layer) stage.table.push_back((3 * camera + layer) * mesh->rows());
        stage.inputs.push_back(Operand::anywhere(nodes[0]));
        if (!sum.empty()) stage.inputs.push_back(Operand::point(sum));
        stage.grid = viewer.size;
        stage.constants.push_back(filter == Filter::Bicubic);
        stage.constants.push_back(mesh->step());
        sum = graph.add(std::move(stage));
    }
    return sum;
}

}  // namespace clumen::surround
