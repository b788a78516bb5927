#include "tests/support/run.h"

namespace clumen::test {
namespace {

using enum ChromaSiting;

FrameFormat tagged(PixelFormat pixels, const Colorimetry& color) {
    return {.pixels = pixels, .color = color};
}

Check converting(const FrameFormat& from, const FrameFormat& to, Tolerance tolerance = rounding) {
    return {.input = from, .output = to, .tolerance = tolerance};
}

struct Standard {
    YuvMatrix matrix;
    Range range;
    /// Y, U and V of full red, green and blue, worked from the standard's equations.
    std::array<std::array<double, 3>, 3> primaries;
};

class ColorBars : public testing::TestWithParam<Standard> {
protected:
    const Frame bars = paint({"rgb", 8, 2}, [](int channel, int x, int) { return 255 * (x >> channel & 1); });
    const FrameFormat yuv = tagged("i444", {.matrix = GetParam().matrix, .range = GetParam().range});
};

TEST_P(ColorBars, ToYuv) {
    const Frame result = run("", bars, yuv);
    EXPECT_TRUE(matches(result, ref::decode(bars), yuv, rounding));
    const ref::Codes codes = ref::read_codes(result);
    for (int color = 0; color < 3; ++color)
        for (int plane = 0; plane < 3; ++plane)
            EXPECT_NEAR(codes[plane](1 << color, 0), GetParam().primaries.at(color).at(plane), 1)
                << "RGB"[color] << "YUV"[plane];
}

TEST_P(ColorBars, FromYuv) {
    const Frame coded = to_frame(ref::decode(bars), yuv);
    const Frame result = run("", coded, {"rgb"});
    EXPECT_TRUE(matches(result, ref::decode(coded), {"rgb"}, rounding));
    EXPECT_TRUE(same_pixels(result, bars, {1}));
}

INSTANTIATE_TEST_SUITE_P(
    Formats, ColorBars,
    testing::Values(
        Standard{YuvMatrix::Bt601, Range::Limited, {{{81, 90, 240}, {145, 54, 34}, {41, 240, 110}}}},
        Standard{YuvMatrix::Bt601, Range::Full, {{{76, 85, 255}, {150, 44, 21}, {29, 255, 107}}}},
        Standard{YuvMatrix::Bt709, Range::Limited, {{{63, 102, 240}, {173, 42, 26}, {32, 240, 118}}}},
        Standard{YuvMatrix::Bt709, Range::Full, {{{54, 99, 255}, {182, 30, 12}, {18, 255, 116}}}},
        Standard{YuvMatrix::Bt2020, Range::Limited, {{{74, 97, 240}, {164, 47, 25}, {29, 240, 119}}}},
        Standard{YuvMatrix::Bt2020, Range::Full, {{{67, 92, 255}, {173, 36, 11}, {15, 255, 118}}}}),
    [](const auto& standard) {
        return to_string(standard.param.matrix) + '_' + to_string(standard.param.range);
    });

TEST(Conversions, UntaggedYuvTakesItsMatrixFromItsHeight) {
    for (Check check :
         {converting({"i444"}, {"rgb"}), converting({"rgb"}, {"i444"}), converting({"rgb"}, {"gray8"})}) {
        check.sizes = {{4, 576}, {4, 577}};
        EXPECT_TRUE(agrees(check));
    }
}

TEST(Conversions, YuvKeepsItsTagsUnlessAskedForOthers) {
    const FrameFormat full =
        tagged("nv12", {.matrix = YuvMatrix::Bt2020, .range = Range::Full, .siting = Left});
    EXPECT_TRUE(agrees(converting(full, {"nv12"})));
    EXPECT_TRUE(agrees(converting(full, tagged("nv12", {.range = Range::Limited}))));
    EXPECT_TRUE(agrees(converting(full, tagged("nv12", {.matrix = YuvMatrix::Bt709}))));
}

TEST(Conversions, RangesScaleWithDepthAndSpareAlpha) {
    EXPECT_TRUE(agrees(converting(tagged("nv12", {.range = Range::Full}), {"i420p10"})));
    EXPECT_TRUE(agrees(converting(tagged("rgba", {.range = Range::Limited}), {"rgba"})));
    EXPECT_TRUE(agrees(
        converting(tagged("rgba", {.range = Range::Limited}), tagged("rgba", {.range = Range::Full}))));
    EXPECT_TRUE(agrees(converting({"rgba"}, tagged("rgba", {.range = Range::Limited}))));
}

TEST(Conversions, ChromaIsResampledForItsSiting) {
    for (const ChromaSiting siting : {Center, Left, Top, TopLeft}) {
        SCOPED_TRACE(to_string(siting));
        EXPECT_TRUE(agrees(converting(tagged("nv12", {.siting = siting}), {"rgba"})));
        EXPECT_TRUE(agrees(converting({"rgba"}, tagged("nv12", {.siting = siting}))));
    }
    EXPECT_TRUE(agrees(converting(tagged("nv12", {.siting = Left}), tagged("nv12", {.siting = Top}))));
}

TEST(Conversions, ChromaResamplingIsAnOrdinaryWindow) {
    EXPECT_TRUE(agrees_in_every_window_mode(converting({"nv12"}, {"rgba"})));
}

TEST(Conversions, ToAndFromGray) {
    EXPECT_TRUE(agrees(converting({"nv12"}, {"gray8"})));
    EXPECT_TRUE(agrees(converting({"gray8"}, {"nv12"})));
    EXPECT_TRUE(agrees(converting({"gray8"}, {"rgba"})));
}

TEST(Conversions, ToAndBetweenMosaics) {
    EXPECT_TRUE(agrees(converting({"rgb"}, {"grbg10"})));
    EXPECT_TRUE(agrees(converting({"rggb10"}, {"bggr10"})));
}

TEST(Conversions, RgbIsClippedBeforeItBecomesYuv) {
    // Malvar's filters overshoot on noise.
    EXPECT_TRUE(agrees(converting({"rggb10"}, {"nv12"})));
}

TEST(Conversions, AskingForAnotherCurveConvertsToIt) {
    const FrameFormat linear = tagged("gray16", {.transfer = {Transfer::Linear}});
    EXPECT_TRUE(agrees(converting({"gray16"}, linear, {1, true})));
    EXPECT_TRUE(agrees(converting(tagged("gray16", {.transfer = {Transfer::Power, 2.2}}),
                                  tagged("gray16", {.transfer = {Transfer::Srgb}}), {1, true})));
    EXPECT_TRUE(agrees(converting({"nv12"}, tagged("rgba", {.transfer = {Transfer::Srgb}}), {})));
}

TEST(Conversions, AskingForOtherPrimariesConvertsToThem) {
    EXPECT_TRUE(
        agrees(converting(tagged("rgba", {Primaries::Bt2020}), tagged("rgba", {Primaries::Bt709}), {})));
}

}  // namespace
}  // namespace clumen::test
