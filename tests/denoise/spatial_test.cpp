#include <clumen/base/text.h>

#include "tests/denoise/scenes.h"
#include "tests/reference/denoise.h"

namespace clumen::test {
namespace {

/// One size spans a CPU's tiles each way.
Check denoising(PixelFormat pixels, bool best) {
    return {.pipeline = formatted("denoise sigma=50 quality={}", best ? "best" : "fast"),
            .input = {pixels},
            .output = {pixels},
            .reference = [=](const ref::Image& in) { return ref::denoise(in, 50, best); },
            .tolerance = {0.6},
            .sizes = {{61, 59}, {251, 64}, {64, 131}}};
}

TEST(Denoise, IsTheReferencesFilter) {
    EXPECT_TRUE(agrees(denoising("nv12", false)));
    EXPECT_TRUE(agrees(denoising("nv12", true)));
    EXPECT_TRUE(agrees(denoising("rgba", true)));
    EXPECT_TRUE(agrees(denoising("i422p10", false)));
    EXPECT_TRUE(agrees(denoising("gray16", false)));
    EXPECT_TRUE(agrees(denoising("gray16", false), Schedule{.fuse = false, .lanes = 1}));
}

TEST(Denoise, LeavesAThirdOfTheNoiseAndBestLeavesLess) {
    const Frame noisy = shot({"nv12", 160, 120}, landscape, 20);
    const Frame fast = run("denoise sigma=20", noisy);
    const Frame best = run("denoise sigma=20 quality=best", noisy);
    EXPECT_LT(error_from(landscape, fast), 20 / 2.5);
    EXPECT_GT(decibels_better(error_from(landscape, best), error_from(landscape, fast)), 0.2);
    for (const int chroma : {1, 2}) EXPECT_LT(error_from(landscape, fast, chroma), 20 / 3.0);
}

TEST(Denoise, RestoresShadowsAndHighlightsThatClippedNoiseMoved) {
    for (const double code : {4, 251}) {
        // The noisy frame's mean is 8 codes off.
        const Frame out = run("denoise sigma=25 quality=best", shot({"rgba", 96, 96}, plain(code), 25));
        EXPECT_LT(error_from(plain(code), out, 1), 2.5) << code;
    }
}

TEST(Denoise, KeepsAPlainPictureOfAnySize) {
    for (const auto& [width, height] : awkward_sizes()) {
        const Frame in = flat_frame({"nv12", width, height}, {90, 60, 200});
        for (const char* pipeline : {"denoise", "denoise sigma=20 quality=best"})
            EXPECT_TRUE(same_pixels(run(pipeline, in), in)) << pipeline << " at " << width << "x" << height;
    }
}

TEST(Denoise, StrengthIsLiveAndMultipliesSigma) {
    const Frame noisy = shot({"nv12", 96, 64}, landscape, 12);
    Pipeline pipeline(context(), "denoise sigma=24");
    pipeline.configure(noisy.format());
    for (const double strength : {0.0, 0.5}) {
        pipeline.set("denoise", "strength", strength);
        pipeline.push(noisy);
    }
    const auto out = pipeline.drain();
    EXPECT_TRUE(same_pixels(out.at(0), noisy));
    EXPECT_TRUE(same_pixels(out.at(1), run("denoise sigma=12", noisy)));
}

}  // namespace
}  // namespace clumen::test
