#include <clumen/base/text.h>

#include "tests/isp/scenes.h"
#include "tests/reference/isp.h"
#include "tests/reference/sensor.h"

namespace clumen::test {
namespace {

Check raw_denoising(int radius) {
    return {formatted("raw-denoise shot=0.01 read=0.05 gain=2 radius={}", radius),
            {"grbg12"},
            {"grbg12"},
            [=](const ref::Image& in) {
                return ref::raw_denoise(
                    in, [](double value, int) { return 0.02 * value + 0.01; }, radius);
            }};
}

TEST(RawDenoise, FollowsItsFormula) {
    EXPECT_TRUE(agrees_wide_and_narrow(raw_denoising(1)));
    EXPECT_TRUE(agrees(raw_denoising(2)));
}

TEST(RawDenoise, KnowsWhatWhiteBalanceDidToTheNoise) {
    const ref::Triple gains{2, 1, 1.5};
    const auto variance = [&](double value, int colour) {
        return gains[colour] * 0.02 * value + std::pow(gains[colour] * 0.1, 2);
    };
    EXPECT_TRUE(agrees({"white-balance r=2 b=1.5 ! raw-denoise shot=0.02 read=0.1",
                        {"grbg12"},
                        {"grbg12"},
                        [&](const ref::Image& in) {
                            return ref::raw_denoise(ref::white_balance(in, gains), variance, 1);
                        }}));
}

double edge(int /*channel*/, int x, int /*y*/) {
    return x < 33 ? 1000 : 2000;
}

TEST(RawDenoise, TakesTheGainFromTheFrameAndKeepsAnEdge) {
    Frame input = noisy_frame({"grbg12", 64, 64}, edge, 40);
    const std::string pipeline = formatted("raw-denoise shot=0 read={}", 40.0 / 8 / 4095);
    EXPECT_GT(error_of(run(pipeline, input), 0, edge), 38);
    input.capture.settings.gain = 8;
    EXPECT_LT(error_of(run(pipeline, input), 0, edge), 22);
    EXPECT_LT(error_of(run(pipeline + " radius=2", input), 0, edge), 18);
}

TEST(RawDenoise, MeasuresNoiseThatNobodyHasStatedAndIsNotMisledByTexture) {
    const auto half_busy = [](int, int x, int y) { return 737.0 + (x > 512) * 600 * ((x / 3 + y / 5) % 2); };
    for (const double sigma : {5.0, 60.0}) {
        // 737 is mid-grey, where the sRGB curve's slope is 1.195.
        const Frame output = run("raw-denoise", noisy_frame({"grbg12", 1024, 192}, half_busy, sigma));
        const double expected = sigma / 4095 * 255 * 1.195;
        EXPECT_NEAR(output.metadata.at("raw-denoise.sigma")[0], expected, 0.1 * expected);
    }
}

TEST(RawDenoise, EvensOutTheTwoGreens) {
    const auto uneven = [](int, int x, int y) { return 1000.0 + 20 * (x % 2 && y % 2); };
    const ref::Plane out =
        ref::read_codes(run("raw-denoise shot=0 read=0.01", paint({"grbg12", 8, 8}, uneven)))[0];
    EXPECT_NEAR(out(4, 4), out(5, 5), 2);
}

TEST(RawDenoise, WithNoStrengthChangesNothing) {
    const Frame input = random_frame({"grbg12", 37, 21});
    EXPECT_TRUE(same_pixels(run("raw-denoise gain=1 strength=0", input), input));
}

Check chroma_denoising(PixelFormat pixels, int radius) {
    return {formatted("chroma-denoise sigma=40 radius={}", radius),
            {pixels},
            {pixels},
            [=](const ref::Image& in) { return ref::chroma_denoise(in, 40, radius); }};
}

TEST(ChromaDenoise, FollowsItsFormulaAtEachSubsampling) {
    EXPECT_TRUE(agrees_wide_and_narrow(chroma_denoising("nv12", 4)));
    EXPECT_TRUE(agrees(chroma_denoising("i422", 2)));
    EXPECT_TRUE(agrees(chroma_denoising("i444", 2)));
}

TEST(ChromaDenoise, KeepsLumaAndAColouredEdge) {
    const auto colours = [](int channel, int x, int) { return channel == 1 && x < 16 ? 80.0 : 128.0; };
    const Frame input = noisy_frame({"nv12", 64, 64}, colours, 4);
    const Frame output = run("chroma-denoise sigma=4", input);
    EXPECT_EQ(ref::read_codes(output)[0].samples, ref::read_codes(input)[0].samples);
    EXPECT_LT(error_of(output, 1, colours), 1.8);
    EXPECT_LT(error_of(output, 2, colours), 1.8);
}

}  // namespace
}  // namespace clumen::test
