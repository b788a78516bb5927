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

/// Bands of grey, which no 2x2 block straddles.
Frame capture(const ref::Triple& light, Size size = {66, 34}, const FrameFormat& wanted = {"rggb10"}) {
    const auto band = [&](double, int plane, int, int y) { return light[plane] * (0.3 + 0.1 * (y / 2 % 7)); };
    return to_frame(ref::map_samples(lit_scene(size.width, size.height, light), band), wanted);
}

/// Passes if `mode=auto` finds `light` in a picture of greys, and balances the picture by what it reports.
testing::AssertionResult balances_itself(const Frame& input, const ref::Triple& light,
                                         const Schedule& schedule = {}) {
    const Frame result = run("white-balance mode=auto", input, {}, schedule);
    if (!testing::Value(result, has_gains({light[1] / light[0], 1, light[1] / light[2]}, 0.02)))
        return testing::AssertionFailure() << testing::PrintToString(result.metadata);
    const std::vector<double>& gains = result.metadata.at("white-balance.gains");
    return matches(result, ref::white_balance(ref::decode(input), {gains[0], gains[1], gains[2]}),
                   {input.format().pixels});
}

TEST(WhiteBalance, MultipliesRedAndBlue) {
    EXPECT_TRUE(agrees_at_several_widths(
        {"white-balance r=1.3 b=0.6", {"rggb10"}, {"rggb10"}, balancing({1.3, 1, 0.6}), rounding}));
}

TEST(WhiteBalance, WorksInLinearLightAndRestoresTheCurve) {
    EXPECT_TRUE(agrees({"white-balance r=1.3 b=0.6", {"rgba"}, {"rgba"}, balancing({1.3, 1, 0.6})}));
    EXPECT_TRUE(agrees({"white-balance r=1.3 b=0.6", {"nv12"}, {"nv12"}, balancing({1.3, 1, 0.6})}));
}

TEST(WhiteBalance, TakesTheFirstModeThatApplies) {
    EXPECT_TRUE(agrees({"white-balance b=1.2", as_shot, {"rggb10"}, balancing({1, 1, 1.2})}));
    EXPECT_TRUE(agrees({"white-balance", as_shot, {"rggb10"}, balancing({1.4, 1, 0.7})}));
    EXPECT_THAT(run("white-balance", capture(tungsten)), has_gains({0.75, 1, 2}, 0.02));
}

TEST(WhiteBalance, ClipsHighlightsToTheSmallestGain) {
    EXPECT_TRUE(
        agrees({"white-balance highlights=clip", as_shot, {"rggb10"}, balancing({1.4, 1, 0.7}, true)}));
}

TEST(AutoWhiteBalance, BalancesASinglePictureByItsOwnWholeBlocks) {
    for (const Size size : awkward_sizes()) {
        SCOPED_TRACE(formatted("{}x{}", size.width, size.height));
        for (const Schedule& schedule : {Schedule{}, Schedule{.fuse = false}})
            EXPECT_TRUE(balances_itself(capture(tungsten, size), tungsten, schedule));
    }
}

TEST(AutoWhiteBalance, FindsEachColourInAnotherBayerOrder) {
    EXPECT_TRUE(balances_itself(capture(tungsten, {66, 34}, {"gbrg10"}), tungsten));
}

TEST(AutoWhiteBalance, MeasuresRgbInLinearLight) {
    EXPECT_TRUE(balances_itself(capture(tungsten, {35, 21}, {"rgba", 0, 0, {.transfer = {Transfer::Srgb}}}),
                                tungsten));
}

TEST(AutoWhiteBalance, SumsOfALargeFrameDoNotOverflow) {
    const Frame input =
        paint({"rggb10", 4096, 2304}, [](int, int x, int y) { return 960 - 240 * (x % 2 + y % 2); });
    EXPECT_THAT(run("white-balance mode=auto", input), has_gains({0.75, 1, 1.5}));
}

TEST(AutoWhiteBalance, KeepsGainsWithinEight) {
    EXPECT_THAT(run("white-balance mode=auto", capture({1, 0.1, 0.005})), has_gains({0.125, 1, 8}));
}

TEST(AutoWhiteBalance, LeavesABlackOrBurntOutFrameAlone) {
    for (const double code : {0, 1023}) {
        const Frame input = flat_frame({"rggb10", 8, 8}, {code});
        const Frame result = run("white-balance mode=auto", input);
        EXPECT_THAT(result, has_gains({1, 1, 1}));
        EXPECT_TRUE(same_pixels(result, input));
    }
}

}  // namespace
}  // namespace clumen::test
