#include "modules/enhance/noise/kernels.h"

#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/pass_program.h>
#include <clumen/pipeline/plan/shape.h>

namespace clumen::noise {
namespace {

CLSource source_of(const std::string& file) {
    return CLSource::builtin("enhance/noise/" + file);
}

std::string preamble(const BlockKernel& kernel, const Launch& launch) {
    std::string text = formatted("#define CHANNELS {}\n", kernel.channels);
    for (const auto& [name, value] : launch.defines) text += formatted("#define {} {}\n", name, value);
    return text;
}

class PlanesKernel : public CLImageKernel {
public:
    PlanesKernel(CLContext& context, const BlockKernel& kernel, const Launch& launch)
        : CLImageKernel(pass_program(context, source_of(kernel.file), 8, preamble(kernel, launch)),
                        kernel.function) {
        set_shape(launch.shape);
    }

    void prepare(const KernelCall& call) override {
        unsigned index = 0;
        for (const auto* planes : {&call.inputs, &call.outputs}) {
            for (const DevicePlane& plane : *planes) {
                const auto pitch = static_cast<cl_int>(plane.pitch / sizeof(float));
                set_argument(index++, plane.buffer);
                set_argument(index++, cl_int4{{pitch, plane.width, plane.height, 0}});
            }
        }
        if (call.statistics) set_argument(index++, call.statistics);
        set_argument_bytes(index, call.coefficients.data(), call.coefficients.size() * sizeof(float));
    }
};

}  // namespace

Graph::PassResult add_pass(Graph& graph, BlockKernel kernel, Pass pass) {
    pass.create = [kernel = std::move(kernel)](CLContext& context) {
        return make_ref<PlanesKernel>(context, kernel, kernel.launch(context.device()->info()));
    };
    return graph.add(std::move(pass));
}

std::function<Launch(const DeviceInfo&)> one_per_block(const Grid& blocks, size_t channels) {
    const LaunchShape::Sizes items{static_cast<size_t>(blocks.width), static_cast<size_t>(blocks.height),
                                   channels};
    return [=](const DeviceInfo& device) {
        if (is_vector_cpu(device)) return Launch{{items, {1, 1, 1}}};
        return Launch{{items, {8, 4, 1}}};
    };
}

Stage stage_in(const std::string& file, std::string function, std::vector<Operand> inputs) {
    return {.source = source_of(file), .function = std::move(function), .inputs = std::move(inputs)};
}

Planes unpacked(Graph& graph, const Planes& planes) {
    return graph.add_each(core_stage({}, "copy_value"), planes);
}

Planes means_of_squares(Graph& graph, const Planes& planes, int factor) {
    const Grid small{divide_up(planes[0].grid.width, factor), divide_up(planes[0].grid.height, factor)};
    const Subsampling chroma = planes.back().grid.subsampling;
    const std::array sides{factor, factor, factor >> chroma.x, factor >> chroma.y};
    const auto launch = one_per_block({divide_up(small.width, 8), small.height}, planes.size());
    return add_pass(graph, {"means.cl", "average_rectangles", planes.size(), launch},
                    {.label = "shrink",
                     .inputs = planes,
                     .outputs = std::vector(planes.size(), small),
                     .coefficients = Coefficients::fixed({sides.begin(), sides.end()})})
        .planes;
}

Planes sample_patches(Graph& graph, const Planes& planes, int columns, int rows, int height) {
    constexpr int width = 32;
    const Grid& picture = planes[0].grid;
    Planes patches;
    for (const Plane& plane : planes) {
        Stage stage = stage_in("stages.cl", "patches", {Operand::anywhere(plane)});
        stage.label = "patches";
        stage.grid = Grid{width * std::clamp(picture.width / width, 1, columns),
                          height * std::clamp(picture.height / height, 1, rows)};
        stage.constants = {height};
        patches.push_back(graph.add(std::move(stage))[0]);
    }
    return patches;
}

}  // namespace clumen::noise
