// Hand-written passes and planes at other scales.
#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

constexpr const char* halve_source = R"(
kernel void halve(global const float* in, int in_pitch, int2 in_size, global float* out, int out_pitch,
                  volatile global uint* bright) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1)), a = 2 * at, b = min(a + 1, in_size - 1);
    const float mean = 0.25f * (in[a.y * in_pitch + a.x] + in[a.y * in_pitch + b.x] +
                                in[b.y * in_pitch + a.x] + in[b.y * in_pitch + b.x]);
    out[at.y * out_pitch + at.x] = mean;
    if (mean > 0.5004f) atomic_inc(bright);
})";

class HalveKernel : public CLImageKernel {
public:
    explicit HalveKernel(CLContext& context) : CLImageKernel(context.program(halve_source), "halve") {}

    void prepare(const KernelCall& call) override {
        const DevicePlane& in = call.inputs[0];
        const DevicePlane& out = call.outputs[0];
        set_arguments(in.buffer, static_cast<int>(in.pitch / 4), cl_int2{{in.width, in.height}}, out.buffer,
                      static_cast<int>(out.pitch / 4), call.statistics);
        set_shape({{static_cast<size_t>(out.width), static_cast<size_t>(out.height), 1}});
    }
};

Graph::PassResult halve(Graph& graph, const Plane& plane) {
    return graph.add(Pass{.label = "halve",
                          .inputs = {plane},
                          .outputs = {{(plane.grid.width + 1) / 2, (plane.grid.height + 1) / 2}},
                          .statistics = 1,
                          .create = [](CLContext& context) { return make_ref<HalveKernel>(context); }});
}

/// The picture plus half of what its second level lacks of its first.
Picture band_boost(Graph& graph, Picture picture) {
    const auto first = halve(graph, picture.planes[0]);
    const auto second = halve(graph, first.planes[0]);
    graph.add(HostStep{.statistics = first.statistics,
                       .frame_offset = 0,
                       .run = [](const FrameState& frame, std::span<const int64_t> counts) {
                           frame.metadata["bright"] = {1.0 * counts[0]};
                       }});
    picture.planes = graph.add(stage_of("boost", R"(
        INLINE floatv level_at(Source level, Here at, int shift) {
            return source_at(level, clamp_index(at.x >> shift, level.width), clamp_index(at.y >> shift, level.height));
        }
        INLINE floatv boost(floatv in, Source first, Source second, Here at, Coefficients k) {
            return in + 0.5f * (level_at(first, at, 1) - level_at(second, at, 2));
        })",
                                        {Operand::point(picture.planes), Operand::anywhere(first.planes[0]),
                                         Operand::anywhere(second.planes[0])}));
    return picture;
}

double level_at(const Frame& frame, int level, int x, int y) {
    if (level == 0) return gray_at(frame, x, y);
    const auto last = [&](int extent) { return (extent - 1) >> (level - 1); };
    double sum = 0;
    for (int i = 0; i < 4; ++i)
        sum += level_at(frame, level - 1, std::min(2 * x + i % 2, last(frame.format().width)),
                        std::min(2 * y + i / 2, last(frame.format().height)));
    return sum / 4;
}

TEST(Pyramid, TwoLevelsFromPassesFeedAFusedStage) {
    for (const auto& [width, height] : awkward_sizes()) {
        const Frame in = random_frame({"gray8", width, height}, 5, 3);
        const Frame out = run("custom", in, {}, {}, with_custom(band_boost));
        EXPECT_TRUE(gray_equals(out, [&](int x, int y) {
            return gray_at(in, x, y) + 0.5 * (level_at(in, 1, x / 2, y / 2) - level_at(in, 2, x / 4, y / 4));
        }));
    }
}

TEST(Pyramid, APassFindsItsStatisticsZeroedForEachFrame) {
    const Frame half_bright = gray_frame({40, 20}, [](int x, int) { return x < 20 ? 250 : 5; });
    Pipeline pipeline(context(), "custom", {}, with_custom(band_boost));
    pipeline.configure(half_bright.format());
    const auto out = run_all(pipeline, std::vector(8, half_bright));
    for (int n = 0; n < 8; ++n) EXPECT_EQ(out.at(n).metadata.at("bright"), std::vector{100.0});
}

}  // namespace
}  // namespace clumen::test
