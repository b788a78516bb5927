#include <algorithm>
#include <cstring>

#include <clumen/base/text.h>
#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/lower/host_planes.h>
#include <clumen/pipeline/lower/pass_program.h>

namespace clumen {
namespace {

constexpr size_t most_planes = 4;

class FetchKernel : public CLImageKernel {
public:
    explicit FetchKernel(CLContext& context)
        : CLImageKernel(pass_program(context, CLSource::builtin("core/fetch.cl")), "fetch"),
          across_(is_vector_cpu(context.device()->info()) ? 1 : 64) {}

    void prepare(const KernelCall& call) override {
        unsigned argument = 0;
        size_t rows = 0;
        for (size_t index = 0; index < most_planes; ++index) {
            const DevicePlane plane =
                index < call.inputs.size() ? call.inputs[index] : DevicePlane{call.inputs[0].buffer};
            set_argument(argument++, plane.buffer);
            set_argument(argument++, cl_int4{{static_cast<cl_int>(plane.pitch / sizeof(float)), plane.width,
                                              plane.height, 0}});
            rows = std::max<size_t>(rows, plane.height);
        }
        set_argument(argument, call.statistics);
        set_shape({{across_, rows, 1}, {across_, 1, 1}});
    }

private:
    size_t across_;
};

}  // namespace

std::vector<float> Fetched::plane(std::span<const int64_t> words, size_t index) const {
    size_t before = 0;
    for (size_t earlier = 0; earlier < index; ++earlier) before += grids[earlier].samples();
    std::vector<float> samples(grids.at(index).samples());
    std::memcpy(samples.data(), std::as_bytes(words).data() + before * sizeof(float),
                samples.size() * sizeof(float));
    return samples;
}

Fetched fetch(Graph& graph, const Planes& planes) {
    if (planes.empty() || planes.size() > most_planes)
        fail(ErrorCode::Internal, "fetch takes one to four planes, not {}", planes.size());
    Fetched fetched;
    size_t samples = 0;
    for (const Plane& plane : planes) samples += fetched.grids.emplace_back(plane.grid).samples();
    const Pass pass{.label = "fetch",
                    .inputs = planes,
                    .statistics = (samples + 1) / 2,
                    .create = [](CLContext& context) { return make_ref<FetchKernel>(context); }};
    fetched.statistics = graph.add(pass).statistics;
    return fetched;
}

}  // namespace clumen
