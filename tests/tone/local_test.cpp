// The local method of tonemap, alone and in isp.
#include "tests/reference/curves.h"
#include "tests/support/run.h"
#include "tests/tone/scenes.h"

namespace clumen::test {
namespace {

constexpr int scene_width = 321;
constexpr int scene_height = 161;
constexpr int edge = 171;

Frame in_light(const std::function<double(int, int, int)>& light, const char* pixels = "rgbaf32") {
    return to_frame(rgb_image(scene_width, scene_height, Transfer::Linear, light), {pixels});
}

/// Stones in a room, and a thousand times brighter through its window.
double room(int c, int x, int y) {
    return stones(c, x, y) * (x < edge ? 0.001 : 1);
}

ref::Plane green_codes(const std::string& pipeline, const Frame& in) {
    return ref::read_codes(run(pipeline, in, {"rgb"}))[1];
}

TEST(LocalTone, AnEdgeOfAThousandToOneHasNoHalo) {
    for (const double dark : {0.001, 0.013, 70.0}) {
        const ref::Plane out = green_codes(
            "tonemap detail=2", in_light([=](int, int x, int) { return x < edge ? dark : 1000 * dark; }));
        for (int x = 0; x < scene_width; ++x)
            ASSERT_NEAR(out(x, 80), out(x < edge ? 0 : scene_width - 1, 80), 1) << dark << " at " << x;
        EXPECT_GT(out(0, 0), 20);
        EXPECT_THAT(out(scene_width - 1, 0), testing::AllOf(testing::Gt(200), testing::Lt(255)));
    }
}

TEST(LocalTone, ASoftEdgeNeverReverses) {
    for (const double softness : {1.0, 6.0, 40.0}) {
        const ref::Plane out = green_codes("tonemap", in_light([=](int, int x, int) {
                                               return std::exp2(7 * std::tanh((x - edge) / softness));
                                           }));
        double highest = 0;
        for (int x = 0; x < scene_width; ++x) {
            highest = std::max(highest, out(x, 80));
            ASSERT_GE(out(x, 80), highest - 2) << softness << " at " << x;
        }
    }
}

TEST(LocalTone, GivesBackTheDetailThatCompressionTakes) {
    // Steps over 14 stops, with stripes of a third of a stop.
    const Frame in = in_light([](int, int x, int y) {
        const int step = x / 65;
        return std::exp2(3.5 * step + y % 2 / 3.0);
    });
    const auto kept = [&](const char* pipeline) {
        const ref::Plane light =
            ref::with_transfer(ref::decode(run(pipeline, in)), {Transfer::Linear}).planes[1];
        return 3 * std::log2(light(160, 81) / light(160, 80));
    };
    EXPECT_LT(kept("tonemap detail=0"), 0.7);
    EXPECT_GT(kept("tonemap"), 0.85);
    EXPECT_NEAR(kept("tonemap strength=0 compensation=-2"), 1, 0.01);
}

TEST(LocalTone, FloatsMayHaveAnyScale) {
    const Frame bright = in_light([](int c, int x, int y) { return 3e7 * room(c, x, y); });
    const Frame out = run("tonemap", bright, {"rgb"});
    EXPECT_TRUE(same_pixels(out, run("tonemap", in_light(room), {"rgb"}), {2}));
    EXPECT_EQ(out.format().color.transfer.curve, Transfer::Srgb);
    for (const ref::Plane& plane : ref::read_codes(out)) {
        EXPECT_GT(std::ranges::min(plane.samples), 0);
        EXPECT_LT(std::ranges::count(plane.samples, 255), scene_width * scene_height / 100);
    }
}

TEST(LocalTone, KeepsHuesAndPutsAFlatPictureAtGrey) {
    EXPECT_NEAR(green_codes("tonemap", in_light([](int, int, int) { return 5.0; }))(9, 9), 118, 2);
    EXPECT_NEAR(green_codes("tonemap compensation=1", in_light([](int, int, int) { return 5.0; }))(9, 9), 162,
                2);
    EXPECT_EQ(green_codes("tonemap", in_light([](int, int, int) { return 0.0; }))(9, 9), 0);
    const ref::Image out =
        ref::with_transfer(ref::decode(run("tonemap", in_light(room))), {Transfer::Linear});
    for (int x = 0; x < edge; x += 7)
        EXPECT_NEAR(out.planes[0](x, 50) / out.planes[2](x, 50), room(0, x, 50) / room(2, x, 50), 0.002);
}

TEST(LocalTone, SamplesThatAreNoLightHarmOnlyThemselves) {
    const Frame plain = in_light(room);
    const Frame broken = in_light(room);
    const std::array<float, 3> faults{NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < faults.size(); ++i)
        std::fill_n(reinterpret_cast<float*>(broken.row(0, 40)) + 4 * (50 + 50 * i), 3, faults[i]);
    const ref::Plane out = green_codes("tonemap", broken);
    EXPECT_EQ(out(50, 40), 0);
    EXPECT_EQ(out(100, 40), 255);
    EXPECT_EQ(out(150, 40), 0);
    const ref::Plane wanted = green_codes("tonemap", plain);
    for (int x = 0; x < scene_width; ++x) EXPECT_NEAR(out(x, 41), wanted(x, 41), 2) << x;
}

TEST(LocalTone, AChannelBelowBlackNeitherTurnsAPixelsHueNorBlackensIt) {
    // Their luminance runs from above zero to below it.
    const auto dark_red = [](int channel, int x, int y) {
        if (y != 40) return room(channel, x, y);
        return room(0, 0, 0) * (channel == 0 ? 1 : channel == 1 ? -0.2 - 0.001 * x : 0.03);
    };
    const ref::Image out = ref::decode(run("tonemap", in_light(dark_red)));
    for (int x = 0; x < edge; ++x) {
        EXPECT_GT(out.planes[0](x, 40), 0.5 * out.planes[0](0, 40)) << x;
        EXPECT_GT(out.planes[0](x, 40), 3 * out.planes[1](x, 40)) << x;
    }
}

TEST(LocalTone, RaisesTheShadowsOfDeepVideoAndKeepsItsWhite) {
    const auto backlit = [](int, int x, int y) { return x > 280 ? 1 : 0.12 + 0.1 * stones(1, x, y); };
    const Frame in = to_frame(rgb_image(scene_width, scene_height, Transfer::Bt709, backlit), {"p010"});
    const Frame out = run("tonemap", in);
    EXPECT_EQ(out.format(), in.format());
    const ref::Plane luma = ref::decode(out).planes[0];
    EXPECT_GT(luma(50, 50), 1.3 * backlit(0, 50, 50));
    EXPECT_NEAR(luma(310, 50), 1, 0.004);
    EXPECT_TRUE(same_pixels(run("tonemap strength=0", in), in, {0.5}));
}

TEST(LocalTone, FusedAndUnfusedAgreeAtAnyWidth) {
    const Frame in = in_light(room);
    EXPECT_TRUE(same_pixels(run("tonemap", in, {"rgb"}, {.fuse = false, .lanes = 2}),
                            run("tonemap", in, {"rgb"}), {1}));
    for (const int side : {2, 7})
        EXPECT_NEAR(green_codes("tonemap", to_frame(rgb_image(side, side, Transfer::Linear,
                                                              [](int, int, int) { return 5.0; }),
                                                    {"rgbaf32"}))(1, 1),
                    118, 2);
}

TEST(LocalTone, IsSteadyWhileALampBlinksAndFollowsACut) {
    std::vector<Frame> clip;
    clip.reserve(10);
    for (int n = 0; n < 10; ++n)
        clip.push_back(
            in_light([n](int c, int x, int y) { return n % 2 && x > 290 && y < 40 ? 30 : room(c, x, y); }));
    const Frame next = in_light([](int c, int x, int y) { return 40 * stones(c, x, y); });
    clip.insert(clip.end(), 3, next);
    Pipeline pipeline(context(), "tonemap");
    pipeline.configure(next.format(), {"rgb"});
    const auto out = run_all(pipeline, clip);
    std::vector<double> codes;
    codes.reserve(10);
    for (int n = 0; n < 10; ++n) codes.push_back(ref::read_codes(out[n])[1](200, 130));
    EXPECT_LE(greatest_step(codes), 2);
    EXPECT_TRUE(same_pixels(out.back(), run("tonemap", next, {"rgb"})));
}

TEST(LocalTone, IsAStageOfIspOnlyIfAskedFor) {
    const Frame raw =
        in_light([](int, int x, int y) { return x > 250 ? 1 : 0.02 * stones(1, x, y); }, "rggb12");
    const std::string isp =
        "isp quality=fast black-level.level=0 white-balance=off exposure=off focus=off bad-pixel=off "
        "look=neutral ";
    const Frame plain = run(isp, raw);
    EXPECT_FALSE(plain.metadata.contains("tonemap.stops"));
    const double shadow = ref::read_codes(plain)[1](50, 50);
    EXPECT_NEAR(green_codes(isp + "tonemap.strength=0", raw)(50, 50), shadow, 1);
    const ref::Plane lifted = green_codes(isp + "tonemap=on", raw);
    EXPECT_GT(lifted(50, 50), shadow + 20);
    EXPECT_EQ(lifted(300, 50), 255);
}

}  // namespace
}  // namespace clumen::test
