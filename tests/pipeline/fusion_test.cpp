#include "tests/reference/enhance.h"
#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

const std::string basic_chain =
    "black-level level=64 ! white-balance r=1.9 b=1.6 ! demosaic method=malvar ! "
    "color-matrix m=1.6,-0.5,-0.1,-0.3,1.5,-0.2,0,-0.6,1.6 ! gamma curve=srgb";
const std::string filtered_chain = basic_chain + " ! blur ! sharpen";

ref::Image basic(const ref::Image& in) {
    const ref::Image balanced = ref::white_balance(ref::black_level(in, {64}), {1.9, 1, 1.6});
    return ref::gamma(ref::color_matrix(balanced, {1.6, -0.5, -0.1, -0.3, 1.5, -0.2, 0, -0.6, 1.6}),
                      {Transfer::Srgb});
}

size_t kernels_at_4k(const std::string& chain, const Schedule& schedule) {
    PlanSummary plan = Pipeline(context(), chain, {schedule}).explain({{"rggb10", 3840, 2160}}, {"nv12"});
    std::erase_if(plan.steps, [](const auto& step) { return step.kind == PlanSummary::Step::Kind::Host; });
    return plan.steps.size();
}

TEST(Fusion, TheBasicChainIsOneKernel) {
    EXPECT_EQ(kernels_at_4k(basic_chain, {}), 1);
    EXPECT_GE(kernels_at_4k(basic_chain, {.fuse = false}), 5);
}

TEST(Fusion, WithBlurAndSharpenItIsOneKernelWhenTiled) {
    EXPECT_EQ(kernels_at_4k(filtered_chain, {.windows = WindowMode::Tile}), 1);
    EXPECT_GE(kernels_at_4k(filtered_chain, {.windows = WindowMode::Pass}), 3);
}

TEST(Fusion, TheBasicChainIsRight) {
    const Check check{basic_chain, {"rggb10"}, {"nv12"}, basic};
    EXPECT_TRUE(agrees_at_every_width(check));
    EXPECT_TRUE(agrees_in_every_window_mode(check));
}

TEST(Fusion, StackedWindowsAreRightAtBordersAndSeams) {
    const Check check{filtered_chain, {"rggb10"}, {"nv12"}, [](const ref::Image& in) {
                          return ref::sharpen(ref::blur(basic(in)));
                      }};
    EXPECT_TRUE(agrees(check));
    EXPECT_TRUE(agrees_in_every_window_mode(check));
}

TEST(Fusion, NothingIsClippedOrRoundedBetweenStages) {
    const Check check{"adjust contrast=3 ! adjust contrast=0.01 ! adjust contrast=2.5",
                      {"gray8"},
                      {"gray16"},
                      [](const ref::Image& in) { return ref::adjust(in, {.contrast = 0.075}); },
                      {0.05}};
    EXPECT_TRUE(agrees(check));
    EXPECT_TRUE(agrees(check, Schedule{.fuse = false}));
}

}  // namespace
}  // namespace clumen::test
