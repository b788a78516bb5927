#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

auto applying(Transfer curve) {
    return [=](const ref::Image& in) { return ref::gamma(in, curve); };
}

TEST(Gamma, SrgbIsTheDefault) {
    EXPECT_TRUE(agrees_at_several_widths({"gamma", {"rggb10"}, {"rggb10"}, applying({Transfer::Srgb})}));
}

TEST(Gamma, TagsLinearLightWithItsCurve) {
    EXPECT_TRUE(agrees({"gamma curve=bt709", {"rggb10"}, {"rggb10"}, applying({Transfer::Bt709})}));
}

TEST(Gamma, TakesTheValuesAsTheyAreAndLeavesAlpha) {
    EXPECT_TRUE(agrees({"gamma curve=srgb", {"rgba"}, {"rgba"}, applying({Transfer::Srgb})}));
}

TEST(Gamma, TheCoarseCurvesAreWithinAQuarterOfACodeBeforeRounding) {
    const Frame every_value = paint({"gray16", 256, 256}, [](int, int x, int y) { return 256 * y + x; });
    for (const std::string curve : {"srgb", "bt709"})
        EXPECT_TRUE(matches(run("gamma curve=" + curve, every_value, {"gray8"}),
                            ref::gamma(ref::decode(every_value), parse_transfer(curve)), {"gray8"}, {0.75}));
}

class Curve : public testing::TestWithParam<std::string> {
protected:
    static testing::AssertionResult applies_to(const Frame& input, Tolerance tolerance) {
        const Transfer curve = parse_transfer(GetParam());
        return matches(run("gamma curve=" + GetParam(), input), ref::gamma(ref::decode(input), curve),
                       {input.format().pixels}, tolerance);
    }
};

TEST_P(Curve, IsWithinOneCodeOfSixteenBitsEverywhere) {
    EXPECT_TRUE(
        applies_to(paint({"gray16", 256, 256}, [](int, int x, int y) { return 256 * y + x; }), {1, true}));
}

TEST_P(Curve, GoesOnBelowBlackAndAboveWhite) {
    const auto value = [](int channel, int x, int y) { return (x - 32 + channel / 4.0) / 8 / (1 + 40 * y); };
    EXPECT_TRUE(applies_to(paint({"rgbaf32", 97, 4}, value), {0.1}));
}

INSTANTIATE_TEST_SUITE_P(Gamma, Curve, testing::Values("srgb", "bt709", "2.2", "0.5"));

}  // namespace
}  // namespace clumen::test
