#include <clumen/pipeline/lower/pass_program.h>
#include <clumen/pipeline/run/fused_kernel.h>

namespace clumen {

FusedKernel::FusedKernel(CLContext& context, const Dataflow& flow, const Step& step)
    : CLImageKernel(context.program(step.generated->source, lane_build_options()), step.summary.name),
      size_{{step.generated->width, step.generated->height}},
      strip_height_(step.generated->strip_height.value_or(0)) {
    for (const int node : step.generated->tables) {
        std::vector<float> table = flow.nodes[node].as<Stage>()->table;
        tables_.push_back(context.create_buffer(table.size() * sizeof(float), "a table",
                                                CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table.data()));
    }
    if (cl_int none = 0; strip_height_ > 0)
        tickets_ =
            context.create_buffer(sizeof none, "a counter", CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &none);
    const Extent groups = step.generated->groups;
    const auto group_size = static_cast<size_t>(step.generated->shape.group_size);
    set_shape({{groups.x * group_size, static_cast<size_t>(groups.y), 1}, {group_size, 1, 1}});
}

void FusedKernel::prepare(const KernelCall& call) {
    unsigned index = 0;
    for (const auto* planes : {&call.inputs, &call.outputs}) {
        for (const DevicePlane& plane : *planes) {
            set_argument(index++, plane.buffer);
            set_argument(index++, cl_ulong{plane.offset});
            set_argument(index++, cl_int4{{static_cast<cl_int>(plane.pitch), plane.width, plane.height, 0}});
        }
    }
    for (const CLBuffer& table : tables_) set_argument(index++, table);
    if (call.statistics) set_argument(index++, call.statistics);
    if (tickets_) {
        set_argument(index++, tickets_);
        set_argument(index++, strip_height_);
    }
    set_argument(index++, size_);
    if (call.coefficients.empty())
        set_argument(index, 0.0F);
    else
        set_argument_bytes(index, call.coefficients.data(), call.coefficients.size() * sizeof(float));
}

}  // namespace clumen
