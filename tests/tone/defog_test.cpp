#include "tests/reference/curves.h"
#include "tests/support/run.h"
#include "tests/tone/scenes.h"

namespace clumen::test {
namespace {

using Color = std::array<double, 3>;
using Veil = std::function<double(int, int)>;

/// All in one class of size, so that they share their kernels.
constexpr int view_width = 321;
constexpr int view_height = 241;
constexpr Color grey{0.8, 0.8, 0.8};

Veil even(double veil) {
    return [=](int, int) { return veil; };
}

ref::Image hazed(const Veil& veil, const Color& air = grey, int pan = 0) {
    return rgb_image(view_width, view_height, Transfer::Srgb, [&](int c, int x, int y) {
        return std::lerp(stones(c, x + pan, y), air[c], veil(x, y));
    });
}

const ref::Image& clear() {
    static const ref::Image scene = hazed(even(0));
    return scene;
}

ref::Image defogged(const ref::Image& in, const char* pipeline = "defog",
                    const FrameFormat& shape = {"rgb"}) {
    return ref::to_rgb(ref::decode(run(pipeline, to_frame(in, shape))));
}

TEST(Defog, RecoversScenesUnderHazeOfAnyDensityColorAndLayout) {
    const std::vector<Veil> veils{even(0.35), even(0.7),
                                  [](int, int y) { return 0.7 - 0.45 * y / view_height; },
                                  [](int x, int) { return x < 150 ? 0.25 : 0.6; }};
    // In decibels. Beside a crisp foreground, the haze is only partly believed.
    const std::array least_gains{6.0, 5.0, 6.0, 1.5};
    for (const char* pipeline : {"defog", "defog method=retinex"}) {
        for (const Color& air : {grey, Color{0.68, 0.75, 0.86}, Color{0.88, 0.82, 0.7}}) {
            for (size_t layout = 0; layout < veils.size(); ++layout) {
                const ref::Image in = hazed(veils[layout], air);
                EXPECT_GT(psnr(defogged(in, pipeline), clear()), psnr(in, clear()) + least_gains[layout])
                    << pipeline << ", red " << air[0] << ", layout " << layout;
            }
        }
    }
}

TEST(Defog, LeavesClearFlatAndBlackPicturesAlone) {
    const ref::Image snowy = rgb_image(view_width, view_height, Transfer::Srgb, [](int c, int x, int y) {
        return y < 140 ? 0.85 + 0.05 * stones(0, x, y) : stones(c, x, y);
    });
    for (const Frame& in : {to_frame(clear(), {"rgb"}), to_frame(snowy, {"rgb"}),
                            flat_frame({"rgb", view_width, view_height}, {150, 140, 120}),
                            flat_frame({"rgb", view_width, view_height}, {0, 0, 0}),
                            flat_frame({"rgb", view_width, view_height}, {255, 255, 255})}) {
        const Frame out = run("defog", in);
        EXPECT_TRUE(same_pixels(out, in));
        EXPECT_EQ(out.metadata.at("defog.haze"), std::vector{0.0});
    }
}

TEST(Defog, ReportsTheAirlightAndTheHaze) {
    const Frame out = run("defog", to_frame(hazed(even(0.6), {0.68, 0.75, 0.86}), {"rgb"}));
    const auto near = [](double value) { return testing::DoubleNear(value, 0.08); };
    EXPECT_THAT(out.metadata.at("defog.airlight"), testing::ElementsAre(near(0.68), near(0.75), near(0.86)));
    EXPECT_THAT(out.metadata.at("defog.haze"), testing::ElementsAre(near(0.6)));
}

TEST(Defog, KeepsTheSkySmoothWithNoHalo) {
    constexpr int horizon = 120;
    const ref::Image in = rgb_image(view_width, view_height, Transfer::Srgb, [](int c, int x, int y) {
        return y < horizon ? 0.76 + 0.04 * x / view_width : std::lerp(stones(c, x, y), 0.8, 0.6);
    });
    const ref::Plane green = defogged(in).planes[1];
    for (int x = 1; x < view_width; ++x) {
        EXPECT_NEAR(255 * green(x, 20), 255 * green(x - 1, 20), 2.01) << "a band at " << x;
        EXPECT_NEAR(255 * green(x, horizon - 1), 255 * green(x, 20), 4.01) << "a halo at " << x;
    }
}

TEST(Defog, ClipsNothingEvenAtFullStrength) {
    // Near things, dark and bright, that are too thin for any cell to hold.
    const ref::Image in = ref::map_samples(hazed(even(0.6)), [](double value, int, int x, int) {
        return x == 100 ? 0.1 : x == 200 ? 0.95 : value;
    });
    for (const ref::Plane& plane : defogged(in, "defog strength=2").planes) {
        EXPECT_GT(std::ranges::min(plane.samples), 0);
        EXPECT_LT(std::ranges::max(plane.samples), 1);
    }
}

TEST(Defog, LooksPastALetterbox) {
    const auto boxed = [](const ref::Image& image) {
        return ref::map_samples(image,
                                [](double value, int, int, int y) { return y < 31 || y > 210 ? 0 : value; });
    };
    const ref::Image in = boxed(hazed(even(0.5)));
    const ref::Image out = defogged(in);
    EXPECT_GT(psnr(out, boxed(clear())), psnr(in, boxed(clear())) + 10);
    EXPECT_EQ(out.planes[1](50, 30), 0);
}

TEST(Defog, IsTheSameInEveryFormat) {
    const ref::Image in = hazed(even(0.5), {0.72, 0.77, 0.84});
    const ref::Image wanted = defogged(in);
    for (const char* pixels : {"nv12", "i422p10"}) {
        // Against what the format itself keeps of the right picture.
        const ref::Image kept = ref::to_rgb(ref::decode(to_frame(wanted, {pixels})));
        EXPECT_GT(psnr(defogged(in, "defog", {pixels}), kept), 36) << pixels;
    }
    const ref::Image linear = defogged(ref::with_transfer(in, {Transfer::Linear}), "defog", {"rgbaf32"});
    EXPECT_GT(psnr(ref::with_transfer(linear, {Transfer::Srgb}), wanted), 42);
    EXPECT_GT(
        psnr(defogged(in, "defog", {"gray16"}), ref::to_rgb(ref::decode(to_frame(clear(), {"gray16"})))), 24);
}

TEST(Defog, FusedAndUnfusedAgreeAtAnyWidth) {
    const Frame in = to_frame(hazed([](int x, int) { return 0.3 + 0.4 * x / view_width; }), {"nv12"}, 3);
    EXPECT_TRUE(same_pixels(run("defog", in, {}, {.fuse = false, .lanes = 2}), run("defog", in), {1}));
}

TEST(Defog, TakesTheSmallestFrames) {
    for (const int side : {2, 7}) {
        const Frame in = flat_frame({"nv12", side, side}, {120, 100, 140});
        EXPECT_TRUE(same_pixels(run("defog", in), in));
    }
}

TEST(Defog, StrengthIsLive) {
    const Frame in = to_frame(hazed(even(0.5)), {"nv12"});
    Pipeline pipeline(context(), "defog");
    pipeline.configure(in.format());
    for (const double strength : {0.0, 0.5, 1.0}) {
        pipeline.set("defog", "strength", strength);
        pipeline.push(in);
    }
    const auto out = pipeline.drain();
    EXPECT_TRUE(same_pixels(out.at(0), in));
    EXPECT_LT(mean_code(out.at(1)), mean_code(out.at(0)) - 10);
    EXPECT_LT(mean_code(out.at(2)), mean_code(out.at(1)) - 10);
}

TEST(Defog, IsSteadyWhileALampBlinksAndFollowsACut) {
    std::vector<Frame> clip;
    for (int n = 0; n < 12; ++n) {
        const auto lit = [n](double value, int, int x, int y) {
            return n % 2 && x < 45 && y < 40 ? 1 : value;
        };
        clip.push_back(to_frame(ref::map_samples(hazed(even(0.5), grey, 3 * n), lit), {"rgb"}));
    }
    clip.insert(clip.end(), 3, to_frame(clear(), {"rgb"}));
    Pipeline pipeline(context(), "defog");
    pipeline.configure(clip[0].format());
    const auto out = run_all(pipeline, clip);
    // The same stones, wherever the pan has taken them.
    std::vector<double> means;
    for (int n = 0; n < 12; ++n) {
        const ref::Plane green = ref::decode(out[n]).planes[1];
        double& mean = means.emplace_back();
        for (int i = 0; i < 100 * 100; ++i) mean += 255 * green(200 - 3 * n + i % 100, 120 + i / 100) / 1e4;
    }
    EXPECT_LT(greatest_step(means), 1);
    EXPECT_TRUE(same_pixels(out.back(), clip.back()));
}

}  // namespace
}  // namespace clumen::test
