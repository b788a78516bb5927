// The stages that make a look: tone, hue and sharpness.
#include <algorithm>

#include <clumen/base/text.h>

#include "tests/isp/scenes.h"
#include "tests/reference/isp.h"

namespace clumen::test {
namespace {

const FrameFormat linear_gray{.pixels = "gray16", .color = {.transfer = {Transfer::Linear}}};

Check toning(const std::string& parameters, const std::function<double(double)>& curve, double codes = 1) {
    return {"tone-curve " + parameters,
            linear_gray,
            {"gray16"},
            [=](ref::Image in) {
                in.color.transfer = {Transfer::Srgb};
                return ref::map_samples(in, [&](double light, int, int, int) { return curve(light); });
            },
            {codes}};
}

TEST(ToneCurve, IsItsFormulaWithinACode) {
    EXPECT_TRUE(agrees_at_several_widths(toning("", [](double light) { return ref::tone(light); })));
    EXPECT_TRUE(agrees(toning("contrast=0", [](double light) { return ref::tone(light, 0); })));
    EXPECT_TRUE(
        agrees(toning("contrast=0 points=1,0", [](double light) { return 1 - ref::tone(light, 0); })));
}

TEST(ToneCurve, KeepsLightAboveWhiteByAShoulder) {
    Check check = toning(
        "headroom=2", [](double light) { return ref::tone(4 * light, 0.45, 2); }, 2);
    check.pipeline = "black-level white=16383.75 ! " + check.pipeline;
    EXPECT_TRUE(agrees(check));
}

TEST(ToneCurve, RisesFromBlackToWhiteAtAnySetting) {
    FrameFormat ramp = linear_gray;
    ramp.width = 4096;
    ramp.height = 2;
    const Frame input = paint(ramp, [](int, int x, int) { return x * 65535.0 / 4095; });
    for (const char* parameters : {"contrast=1", "contrast=-1", "points=0,0,0.9,0.9,1"}) {
        std::vector<double> row =
            ref::read_codes(run(formatted("tone-curve {}", parameters), input, {"gray16"}))[0].samples;
        row.resize(4096);
        EXPECT_TRUE(std::ranges::is_sorted(row)) << parameters;
        EXPECT_EQ(row.front(), 0) << parameters;
        EXPECT_EQ(row.back(), 65535) << parameters;
    }
}

TEST(Hue, MovesEachSectorOnItsOwn) {
    const auto reference = [](const ref::Image& in) {
        return ref::hue(in, {1.2, 0.5, 1, 0, 1.1, 0.8}, {10, -20, 30, 0, -15, 5});
    };
    EXPECT_TRUE(agrees_wide_and_narrow({"hue saturation=1.2,0.5,1,0,1.1,0.8 shift=10,-20,30,0,-15,5",
                                        {"nv12"},
                                        {"nv12"},
                                        reference,
                                        rounding}));
}

TEST(Hue, TurnsRedTowardsYellowAndLeavesBlue) {
    const Frame input =
        paint({"rgb", 4, 2}, [](int channel, int x, int) { return channel == (x < 2 ? 0 : 2) ? 200 : 60; });
    const ref::Codes rgb = ref::read_codes(run("hue shift=20,0,0,0,0,0", input));
    EXPECT_GT(rgb[1](0, 0), rgb[2](0, 0) + 30);
    EXPECT_THAT((std::array{rgb[0](3, 0), rgb[1](3, 0), rgb[2](3, 0)}), testing::ElementsAre(60, 60, 200));
}

TEST(Sharpen, CoringLeavesFaintNoiseAndStillSharpensAnEdge) {
    const Frame faint = paint({"gray8", 16, 8}, [](int, int x, int y) { return 100 + 2 * ((x + y) % 2); });
    EXPECT_TRUE(same_pixels(run("sharpen amount=3 coring=1.1", faint), faint));
    // The detail beside a step of 80 is 20.
    const Frame step = paint({"gray8", 16, 8}, [](int, int x, int) { return x < 8 ? 80 : 160; });
    EXPECT_EQ(ref::read_codes(run("sharpen amount=2 coring=5", step))[0](8, 4), 160 + 2 * (20 - 5));
}

TEST(Sharpen, HaloLimitsOvershootButNotSteepening) {
    const Frame ramp = paint({"gray8", 16, 8}, [](int, int x, int) {
        return x < 7 ? 80 : x == 7 ? 100 : 160;
    });
    const ref::Plane out = ref::read_codes(run("sharpen amount=2 halo=3", ramp))[0];
    EXPECT_THAT((std::array{out(6, 4), out(7, 4), out(8, 4)}), testing::ElementsAre(77, 80, 163));
}

}  // namespace
}  // namespace clumen::test
