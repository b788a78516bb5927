// Planning and code generation, for devices that are not there.
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/plan/plan.h>

#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const DeviceInfo cpu{
    .type = DeviceType::Cpu, .float_vector_width = 16, .local_memory_bytes = 1 << 20, .max_group_size = 4096};
const DeviceInfo gpu{.type = DeviceType::Gpu, .local_memory_bytes = 48 << 10, .max_group_size = 1024};
const DeviceInfo tiny{.type = DeviceType::Gpu, .local_memory_bytes = 2048, .max_group_size = 64};

const std::string basic = "black-level level=64 ! white-balance r=2 b=2 ! demosaic ! color-matrix ! gamma";
const FrameFormat sensor{"rggb10", 3840, 2160};
const FrameFormat video{"nv12", 1920, 1080};

Plan plan(const std::string& chain, const FrameFormat& in, const FrameFormat& out, const DeviceInfo& device,
          const Schedule& schedule = {}, const Registry& registry = Registry::standard()) {
    return make_plan(Chain(chain, registry).expand({in}, out), device, schedule);
}

std::vector<std::string> kernels(const Plan& plan) {
    return kernel_sources(plan.summary());
}

std::string repeated(const std::string& handler, int times) {
    return times == 1 ? handler : handler + " ! " + repeated(handler, times - 1);
}

TEST(Planner, FusesTheBasicChainOnEveryClassOfDevice) {
    for (const DeviceInfo& device : {cpu, gpu}) {
        const Plan fused = plan(basic, sensor, {"nv12"}, device);
        EXPECT_EQ(kernels(fused).size(), 1U);
        EXPECT_TRUE(fused.buffers.empty());
        const Schedule tiled{.windows = WindowMode::Tile};
        EXPECT_EQ(kernels(plan(basic + " ! blur ! sharpen", sensor, {"nv12"}, device, tiled)).size(), 1U);
    }
}

TEST(Planner, WidensLanesToTheCpusVectors) {
    EXPECT_EQ(plan(basic, sensor, {"nv12"}, cpu).steps.back().generated->shape.lanes, 16);
    EXPECT_LE(plan(basic, sensor, {"nv12"}, gpu).steps.back().generated->shape.lanes, 4);
}

TEST(Planner, GivesACpuBodiesThatItsDriverNeedNotInline) {
    const std::string apart = "__attribute__((noinline)) void run_";
    for (const std::string& source : kernels(plan("isp", sensor, {"nv12"}, cpu))) {
        const size_t kernel = source.rfind("\nkernel ");
        EXPECT_THAT(source.substr(0, kernel), HasSubstr(apart));
        EXPECT_THAT(source.substr(kernel), Not(HasSubstr("FOR_EACH")));
        // PoCL inlines whatever asks where it is.
        EXPECT_THAT(source.substr(0, kernel), Not(testing::ContainsRegex("get_(group_id|num_groups)")));
    }
    EXPECT_THAT(kernels(plan("isp", sensor, {"nv12"}, gpu)), Each(Not(HasSubstr(apart))));
}

TEST(Planner, LeavesTheVectorsToADriverThatRunsWorkItemsInThem) {
    const DeviceInfo mesa{.type = DeviceType::Cpu, .local_memory_bytes = 32 << 10, .max_group_size = 1024};
    const Plan planned = plan("demosaic method=best", sensor, {"rgba"}, mesa);
    for (const Step& step : planned.steps) {
        EXPECT_EQ(step.generated->shape.lanes, 1);
        EXPECT_GT(step.generated->shape.group_size, 1);
        EXPECT_THAT(step.summary.shape, Not(HasSubstr("inlined")));
    }
}

TEST(Planner, UnfusedRunsEachStageAloneAndReusesItsBuffers) {
    const Plan alone = plan(repeated("adjust", 10), {"gray8", 64, 64}, {}, cpu, {.fuse = false});
    EXPECT_EQ(kernels(alone).size(), 11U);
    EXPECT_EQ(alone.buffers.size(), 2U);
}

TEST(Planner, KeepsAYuvChainOutOfRgb) {
    const Plan yuv = plan("adjust hue=5 ! blur ! sharpen ! scale width=640", video, {"i420"}, gpu);
    for (const Step& step : yuv.steps) EXPECT_THAT(step.summary.stages, Each(Not(HasSubstr("rgb"))));
}

TEST(Planner, GoesToLinearLightOnceForNeighboursThatNeedIt) {
    const Plan linear = plan("white-balance r=2 ! color-matrix ! adjust", {"rgb", 64, 64}, {}, cpu);
    EXPECT_THAT(linear.steps.back().summary.stages,
                ElementsAre("unpack rgb", "to linear light", "white-balance", "color-matrix", "to srgb curve",
                            "adjust", "pack rgb"));
}

TEST(Planner, DropsWorkThatNothingReads) {
    EXPECT_THAT(plan("adjust ! blur", video, {"gray8"}, cpu).steps.back().inputs, testing::SizeIs(1));
}

TEST(Planner, TakesACoarseCurveOnlyWhereEightBitsHideIt) {
    const auto coarse = [](const std::string& chain, const char* out) {
        return kernels(plan(chain, sensor, {out}, cpu)).back().find("= encode_srgb_coarsely(") !=
               std::string::npos;
    };
    EXPECT_TRUE(coarse(basic, "nv12"));
    EXPECT_TRUE(coarse(basic, "rgb"));
    EXPECT_FALSE(coarse(basic, "p010"));
    EXPECT_FALSE(coarse(basic + " ! adjust contrast=4", "nv12"));
}

TEST(Planner, CutsAChainWhoseHalosOutgrowItsTiles) {
    const Plan cut = plan(repeated("blur sigma=2", 6), video, {}, gpu);
    EXPECT_GT(kernels(cut).size(), 1U);
    EXPECT_LT(kernels(cut).size(), 12U);
}

TEST(Planner, CutsAChainWhoseCoefficientsOutgrowTheArguments) {
    const Plan cut = plan(repeated("color-matrix ! white-balance r=2", 30), {"rgb", 64, 64}, {}, cpu);
    EXPECT_GT(kernels(cut).size(), 1U);
    for (const Step& step : cut.steps) {
        size_t count = 0;
        for (const Coefficients& coefficients : step.coefficients) count += coefficients.count;
        EXPECT_LE(4 * count + 32 * (step.inputs.size() + step.outputs.size()), cpu.max_argument_bytes);
    }
}

TEST(Planner, InlinesWindowsWhereNoTileFits) {
    const Plan cramped =
        plan("blur sigma=2.5", {"rgba", 64, 64}, {}, tiny, {.windows = WindowMode::Tile, .lanes = 16});
    std::vector<std::string> shapes;
    shapes.reserve(cramped.steps.size());
    for (const Step& step : cramped.steps) shapes.push_back(step.summary.shape);
    EXPECT_THAT(shapes, Contains(HasSubstr("inlined")));
}

TEST(Planner, NamesAHandlerThatBuildsAWrongStage) {
    const auto expanding = [](const std::function<void(Graph&, const Planes&)>& build) {
        return [build] {
            plan("custom", video, {}, cpu, {}, with_custom([&](Graph& graph, Picture picture) {
                     build(graph, picture.planes);
                     return picture;
                 }));
        };
    };
    const auto adding = [&](const std::function<Operand(const Planes&)>& operand) {
        return expanding(
            [operand](Graph& graph, const Planes& yuv) { graph.add(stage_of("f", "", {operand(yuv)})); });
    };
    EXPECT_TRUE(fails(adding(Operand::point), {"custom", "share a grid"}, ErrorCode::Internal));
    EXPECT_TRUE(fails(adding([](const Planes& yuv) { return Operand::window({yuv[0]}, 17, 0); }),
                      {"custom", "radius"}, ErrorCode::Internal));
    EXPECT_TRUE(fails(expanding([](Graph& graph, const Planes& yuv) { graph.feedback(yuv[0].grid); }),
                      {"never fed"}, ErrorCode::Internal));
}

}  // namespace
}  // namespace clumen::test
