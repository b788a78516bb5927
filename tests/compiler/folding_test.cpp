// Linear stages that the planner multiplies together on the host.
#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using testing::IsSupersetOf;

const std::string gains = "black-level level=60,64,68,72 ! white-balance r=1.9 b=1.6";
const std::string matrices =
    "color-matrix m=1.6,-0.5,-0.1,-0.3,1.5,-0.2,0,-0.6,1.6 ! color-matrix m=0.5,0.2,0,0,0.7,0.1,0.3,0,0.6";

ref::Image with_gains(const ref::Image& in, double red = 1.9) {
    return ref::white_balance(ref::black_level(in, {60, 64, 68, 72}), {red, 1, 1.6});
}

ref::Image with_matrices(const ref::Image& in) {
    return ref::color_matrix(ref::color_matrix(in, {1.6, -0.5, -0.1, -0.3, 1.5, -0.2, 0, -0.6, 1.6}),
                             {0.5, 0.2, 0, 0, 0.7, 0.1, 0.3, 0, 0.6});
}

PlanSummary planned(const std::string& chain, PixelFormat pixels) {
    return Pipeline(context(), chain).explain({{pixels, 64, 64}}, {pixels});
}

int calls(const std::string& function, const std::string& chain, PixelFormat pixels) {
    const std::string source = kernel_sources(planned(chain, pixels)).back();
    const std::string call = "= " + function + "(";
    int count = 0;
    for (size_t at = source.find(call); at != std::string::npos; at = source.find(call, at + 1)) ++count;
    return count;
}

TEST(Folding, LeavesOneCallForEachSiteOfABlock) {
    EXPECT_EQ(calls("gain_and_offset", gains, "rggb10"), 4);
    EXPECT_EQ(calls("matrix_3_rows", matrices, "rgb48"), 4);
}

TEST(Folding, StillListsEveryHandlerInThePlan) {
    EXPECT_THAT(planned(gains, "rggb10").steps.back().stages, IsSupersetOf({"black-level", "white-balance"}));
}

TEST(Folding, GainsTakeOverTheScalingOfEveryKindOfInput) {
    const auto balanced = [](const ref::Image& in) { return with_gains(in); };
    EXPECT_TRUE(agrees({gains, {"rggb8"}, {"rggb8"}, balanced}));
    EXPECT_TRUE(agrees({gains, {"gbrg10"}, {"gbrg10"}, balanced}));
    EXPECT_TRUE(agrees({gains, {"bggr12p"}, {"bggr12"}, balanced}));
}

TEST(Folding, MatricesMultiplyInTheirOrder) {
    const FrameFormat linear{.pixels = "rgb48", .color = {.transfer = Transfer{Transfer::Linear}}};
    EXPECT_TRUE(agrees({matrices, linear, linear, with_matrices, rounding}));
}

TEST(Folding, FollowsALiveChangeToAStageThatWasFoldedAway) {
    const Frame input = random_frame({"rggb10", 66, 34});
    Pipeline pipeline(context(), gains + " ! white-balance name=last r=1 b=1");
    pipeline.configure(input.format(), {"rggb10"});
    pipeline.push(input);
    pipeline.set("white-balance", "r", 1.2);
    pipeline.push(input);
    const std::vector<Frame> results = pipeline.drain();
    EXPECT_TRUE(matches(results.at(0), with_gains(ref::decode(input)), {"rggb10"}, rounding));
    EXPECT_TRUE(matches(results.at(1), with_gains(ref::decode(input), 1.2), {"rggb10"}, rounding));
}

}  // namespace
}  // namespace clumen::test
