#include "tests/reference/enhance.h"

#include <clumen/base/text.h>

#include "tests/support/run.h"

namespace clumen::test {
namespace {

Check adjusting(PixelFormat pixels, const ref::Adjustment& by = {0.05, 0.8, 1.2, 25}) {
    return {formatted("adjust brightness={} contrast={} saturation={} hue={}", by.brightness, by.contrast,
                      by.saturation, by.hue),
            {pixels},
            {pixels},
            [=](const ref::Image& in) { return ref::adjust(in, by); },
            rounding};
}

Check blurring(PixelFormat pixels, double sigma = 1) {
    return {formatted("blur sigma={}", sigma), {pixels}, {pixels}, [=](const ref::Image& in) {
                return ref::blur(in, sigma);
            }};
}

Check sharpening(PixelFormat pixels, double amount = 0.7) {
    return {formatted("sharpen amount={}", amount), {pixels}, {pixels}, [=](const ref::Image& in) {
                return ref::sharpen(in, amount);
            }};
}

TEST(Adjust, Yuv) {
    EXPECT_TRUE(agrees_at_several_widths(adjusting("nv12")));
    EXPECT_TRUE(agrees(adjusting("nv12", {-0.2, 1.5, 0, -170})));
}

TEST(Adjust, RgbAndGray) {
    EXPECT_TRUE(agrees(adjusting("rgba")));
    EXPECT_TRUE(agrees(adjusting("gray8")));
}

TEST(Adjust, ChangesNothingUnlessAsked) {
    EXPECT_TRUE(agrees({"adjust", {"nv12"}, {"nv12"}, std::identity(), rounding}));
}

TEST(Blur, Yuv) {
    EXPECT_TRUE(agrees_at_several_widths(blurring("nv12")));
    EXPECT_TRUE(agrees_in_every_window_mode(blurring("nv12")));
}

TEST(Blur, HalvesSigmaOnlyAlongSubsampledAxes) {
    EXPECT_TRUE(agrees(blurring("i422")));
}

TEST(Blur, RgbWithItsAlpha) {
    EXPECT_TRUE(agrees(blurring("rgba")));
}

TEST(Blur, ReachesFurtherThanASmallPictureOrTile) {
    EXPECT_TRUE(agrees(blurring("gray8", 0.3)));
    EXPECT_TRUE(agrees_in_every_window_mode(blurring("gray8", 3.5)));
}

TEST(Sharpen, Yuv) {
    EXPECT_TRUE(agrees_at_several_widths(sharpening("nv12")));
    EXPECT_TRUE(agrees_in_every_window_mode(sharpening("nv12")));
}

TEST(Sharpen, RgbAndGray) {
    EXPECT_TRUE(agrees(sharpening("rgba")));
    EXPECT_TRUE(agrees(sharpening("gray8", 2)));
}

TEST(Sharpen, LeavesTheColoursExactlyAsTheyWere) {
    const Frame input = random_frame({"nv12", 37, 21});
    const ref::Codes before = ref::read_codes(input);
    const ref::Codes after = ref::read_codes(run("sharpen", input));
    EXPECT_NE(after[0].samples, before[0].samples);
    EXPECT_EQ(after[1].samples, before[1].samples);
    EXPECT_EQ(after[2].samples, before[2].samples);
}

}  // namespace
}  // namespace clumen::test
