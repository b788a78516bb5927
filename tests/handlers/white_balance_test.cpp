#include <clumen/base/text.h>

#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

auto balancing(const ref::Triple& gains, bool clip = false) {
    return [=](const ref::Image& in) { return ref::white_balance(in, gains, clip); };
}

auto has_gains(const ref::Triple& gains, double within = 0.002) {
    return testing::Field(
        &Frame::metadata,
        testing::Contains(testing::Pair("white-balance.gains", Pointwise(DoubleNear(within), gains))));
}

const FrameFormat as_shot{.pixels = "rggb10", .sensor = {.white_balance = {{1.4, 1, 0.7}}}};
constexpr ref::Triple tungsten{0.8, 0.6, 0.3};

Frame capture(const ref::Triple& light, Size size = {66, 34}, PixelFormat pixels = "rggb10") {
    return to_frame(lit_scene(size.width, size.height, light), {pixels});
}

/// Passes if `result` is `input` balanced by the statistics of `measured`.
testing::AssertionResult balanced_by(const Frame& result, const Frame& input, const Frame& measured) {
    const ref::Triple gains = ref::grey_world(ref::decode(measured));
    if (!testing::Value(result, has_gains(gains)))
        return testing::AssertionFailure() << testing::PrintToString(result.metadata) << " lacks the gains "
                                           << testing::PrintToString(gains);
    return matches(result, ref::white_balance(ref::decode(input), gains), {input.format().pixels});
}

testing::AssertionResult balances_itself(const Frame& input, const Schedule& schedule = {}) {
    return balanced_by(run("white-balance mode=auto", input, {}, schedule), input, input);
}

TEST(WhiteBalance, MultipliesRedAndBlue) {
    EXPECT_TRUE(agrees_at_every_width(
        {"white-balance r=1.3 b=0.6", {"rggb10"}, {"rggb10"}, balancing({1.3, 1, 0.6}), rounding}));
}

TEST(WhiteBalance, WorksInLinearLightAndRestoresTheCurve) {
    EXPECT_TRUE(agrees({"white-balance r=1.3 b=0.6", {"rgba"}, {"rgba"}, balancing({1.3, 1, 0.6})}));
    EXPECT_TRUE(agrees({"white-balance r=1.3 b=0.6", {"nv12"}, {"nv12"}, balancing({1.3, 1, 0.6})}));
}

TEST(WhiteBalance, TakesTheFirstModeThatApplies) {
    EXPECT_TRUE(agrees({"white-balance b=1.2", as_shot, {"rggb10"}, balancing({1, 1, 1.2})}));
    EXPECT_TRUE(agrees({"white-balance", as_shot, {"rggb10"}, balancing({1.4, 1, 0.7})}));
    const Frame untagged = capture(tungsten);
    EXPECT_TRUE(balanced_by(run("white-balance", untagged), untagged, untagged));
}

TEST(WhiteBalance, ClipsHighlightsToTheSmallestGain) {
    EXPECT_TRUE(
        agrees({"white-balance highlights=clip", as_shot, {"rggb10"}, balancing({1.4, 1, 0.7}, true)}));
}

TEST(AutoWhiteBalance, BalancesASinglePictureByItsOwnWholeBlocks) {
    for (const Size size : awkward_sizes()) {
        SCOPED_TRACE(format("{}x{}", size.width, size.height));
        EXPECT_TRUE(balances_itself(capture(tungsten, size)));
        EXPECT_TRUE(balances_itself(capture(tungsten, size), {.fuse = false}));
        EXPECT_TRUE(balances_itself(capture(tungsten, size), {.lanes = 1}));
        EXPECT_TRUE(balances_itself(capture(tungsten, size), {.lanes = 16}));
    }
}

TEST(AutoWhiteBalance, MeasuresRgbInLinearLight) {
    EXPECT_TRUE(balances_itself(
        to_frame(lit_scene(35, 21, tungsten), {"rgba", 0, 0, {.transfer = {Transfer::Srgb}}})));
}

TEST(AutoWhiteBalance, SumsOfALargeFrameDoNotOverflow) {
    const Frame input =
        paint({"rggb10", 4096, 2304}, [](int, int x, int y) { return 960 - 240 * (x % 2 + y % 2); });
    EXPECT_THAT(run("white-balance mode=auto", input), has_gains({0.75, 1, 1.5}));
}

TEST(AutoWhiteBalance, LeavesOutBlocksWithAClippedSample) {
    EXPECT_TRUE(balances_itself(capture({0.7, 1.6, 0.5})));
}

TEST(AutoWhiteBalance, KeepsGainsWithinEight) {
    EXPECT_THAT(run("white-balance mode=auto", capture({1, 0.05, 0.002})), has_gains({0.125, 1, 8}));
}

TEST(AutoWhiteBalance, LeavesABlackOrBurntOutFrameAlone) {
    for (const double code : {0, 1023}) {
        const Frame input = flat_frame({"rggb10", 8, 8}, {code});
        const Frame result = run("white-balance mode=auto", input);
        EXPECT_THAT(result, has_gains({1, 1, 1}));
        EXPECT_TRUE(same_pixels(result, input));
    }
}

TEST(AutoWhiteBalance, FindsTheSameGainsAtAnyDepth) {
    const ref::Triple gains = ref::grey_world(ref::decode(capture(tungsten, {66, 34}, "rggb16")));
    for (const char* pixels : {"rggb8", "rggb10", "rggb12"})
        EXPECT_THAT(run("white-balance mode=auto", capture(tungsten, {66, 34}, pixels)),
                    has_gains(gains, 0.005))
            << pixels;
}

TEST(AutoWhiteBalance, LagsTwoFramesWhateverTheQueueDepthAndStartsEachStreamAfresh) {
    std::vector<Frame> inputs(9);
    for (int index = 0; index < 9; ++index)
        inputs[index] = capture({0.3 + 0.08 * index, 0.6, 0.9 - 0.07 * index});
    for (const int depth : {1, 2, 8}) {
        Pipeline pipeline(context(), "white-balance mode=auto", {.frames_in_flight = depth});
        pipeline.configure(inputs[0].format());
        for (const char* stream : {"first", "second"}) {
            const auto results = run_all(pipeline, inputs);
            for (int index = 0; index < 9; ++index)
                EXPECT_TRUE(balanced_by(results.at(index), inputs[index], inputs[std::max(index - 2, 0)]))
                    << format("frame {} of the {} stream, {} in flight", index, stream, depth);
        }
    }
}

}  // namespace
}  // namespace clumen::test
