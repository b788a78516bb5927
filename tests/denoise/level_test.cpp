// The noise estimate that both denoisers use.
#include <clumen/base/text.h>

#include "tests/denoise/scenes.h"

namespace clumen::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

const FrameFormat large_video{"nv12", 384, 256};

std::vector<double> estimate(const Frame& frame) {
    return run("denoise", frame).metadata.at("denoise.sigma");
}

auto about(double sigma) {
    return DoubleNear(sigma, 0.1 * sigma);
}

TEST(NoiseLevel, CostsLittleAgainstTheTrueOneFrom5To40) {
    for (const double sigma : {5, 15, 40}) {
        const Frame noisy = shot(large_video, landscape, sigma);
        const Frame guessed = run("denoise", noisy);
        const Frame told = run(formatted("denoise sigma={}", sigma), noisy);
        EXPECT_THAT(guessed.metadata.at("denoise.sigma"), Each(about(sigma)));
        EXPECT_LT(decibels_better(error_from(landscape, told), error_from(landscape, guessed)), 0.3) << sigma;
    }
}

TEST(NoiseLevel, IsOnThe8BitScaleInAnyFormat) {
    for (const char* pixels : {"rgba", "gray16"})
        EXPECT_THAT(estimate(shot({pixels, 384, 256}, landscape, 12)), Each(about(12))) << pixels;
}

TEST(NoiseLevel, IsFoundForEachChannel) {
    std::mt19937 random(1);
    std::normal_distribution noise;
    const Frame frame =
        paint(large_video, [&](int channel, int, int) { return 128 + (4 << channel) * noise(random); });
    EXPECT_THAT(estimate(frame), ElementsAre(about(4), about(8), about(16)));
}

TEST(NoiseLevel, LooksPastBarsCaptionsAndClipping) {
    const ref::Codes noisy = ref::read_codes(shot(large_video, landscape, 10));
    const auto luma_with = [&](const std::function<double(double, int, int)>& change) {
        return estimate(paint(large_video, [&](int channel, int x, int y) {
            return channel == 0 ? change(noisy[0](x, y), x, y) : noisy[channel](x, y);
        }))[0];
    };
    EXPECT_THAT(luma_with([](double code, int x, int) { return x < 120 || x > 260 ? 16 : code; }), about(10));
    EXPECT_THAT(luma_with([](double code, int x, int y) { return x < 200 && y < 60 ? 40 : code; }),
                about(10));
    EXPECT_THAT(
        luma_with([](double code, int, int y) { return y < 130 ? std::min(code + 125, 255.0) : code; }),
        about(10));
    EXPECT_THAT(estimate(shot(large_video, plain(8), 16))[0], about(16));
}

TEST(NoiseLevel, FindsNoiseThatIsNotWhite) {
    const ref::Plane white = ref::read_codes(shot(large_video, plain(128), 20))[0];
    const Frame soft = paint(large_video, [&](int, int x, int y) {
        return (white(x, y) + white(x + 1, y) + white(x, y + 1) + white(x + 1, y + 1)) / 4;
    });
    EXPECT_THAT(estimate(soft)[0], DoubleNear(10, 2.5));
}

TEST(NoiseLevel, LeavesADrawingAlone) {
    const Frame drawing =
        paint(large_video, [](int, int x, int y) { return x % 37 < 2 || y % 29 < 1 ? 40 : 200; });
    EXPECT_TRUE(same_pixels(run("denoise", drawing), drawing));
}

TEST(NoiseLevel, HoldsSteadyAndFollowsAChangeSmoothly) {
    std::vector<Frame> clip{flat_frame(large_video, {16, 128, 128})};
    for (int n = 1; n < 32; ++n) clip.push_back(shot(large_video, plain(128), n < 12 ? 6 : 12, n));
    std::vector<double> levels;
    for (const Frame& frame : run_clip("denoise", clip))
        levels.push_back(frame.metadata.at("denoise.sigma")[0]);
    // A frame has the estimate of the one two before it, and the blank one gives none.
    EXPECT_THAT(levels[3], about(6));
    for (int n = 4; n < 14; ++n) EXPECT_NEAR(levels[n], levels[n - 1], 0.02 * 6) << n;
    for (int n = 14; n < 32; ++n) EXPECT_NEAR(levels[n], levels[n - 1], 0.25 * 6) << n;
    EXPECT_THAT(levels.back(), about(12));
}

TEST(NoiseLevel, GivesWayToSigmaAndComesBack) {
    const Frame noisy = shot(large_video, plain(128), 10);
    Pipeline pipeline(context(), "denoise sigma=3");
    pipeline.configure(large_video);
    for (const Value& sigma : {Value(3.0), Value(), Value(30.0)}) {
        pipeline.set("denoise", "sigma", sigma);
        pipeline.push(noisy);
    }
    const auto out = pipeline.drain();
    EXPECT_THAT(out.at(0).metadata.at("denoise.sigma"), Each(3));
    EXPECT_THAT(out.at(1).metadata.at("denoise.sigma"), Each(about(10)));
    EXPECT_THAT(out.at(2).metadata.at("denoise.sigma"), Each(30));
}

}  // namespace
}  // namespace clumen::test
