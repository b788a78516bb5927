// HDR10 and HLG to SDR, against the recommendations' own formulas.
#include "tests/support/run.h"
#include "tests/tone/scenes.h"

namespace clumen::test {
namespace {

using Color = std::array<double, 3>;

constexpr double white = 203;

double pq(double nits) {
    const double y = std::pow(nits / 10000, 0.1593017578125);
    return std::pow((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

double nits_of_pq(double value) {
    const double y = std::pow(value, 1 / 78.84375);
    return 10000 * std::pow(std::max(y - 0.8359375, 0.0) / (18.8515625 - 18.6875 * y), 1 / 0.1593017578125);
}

double scene_of_hlg(double value) {
    return value <= 0.5 ? value * value / 3 : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// BT.2390's EETF, from cd/m2 to a share of the display's white.
double eetf(double nits, double peak) {
    const double most = pq(white) / pq(peak);
    const double start = 1.5 * most - 0.5;
    double e = std::min(pq(nits) / pq(peak), 1.0);
    if (const double t = (e - start) / (1 - start); t > 0)
        e = (2 * t * t * t - 3 * t * t + 1) * start + (t * t * t - 2 * t * t + t) * (1 - start) +
            (3 * t * t - 2 * t * t * t) * most;
    return nits_of_pq(e * pq(peak)) / white;
}

FrameFormat video(Transfer::Curve curve, const char* pixels, int width) {
    return {pixels, width, 3, {Primaries::Bt2020, {curve}, YuvMatrix::Bt2020}};
}

/// Every legal code of luma.
Frame grey_ramp(Transfer::Curve curve) {
    return paint(video(curve, "p010", 877), [](int c, int x, int) { return c == 0 ? 64 + x : 512; });
}

testing::AssertionResult shows(const Frame& out, const std::function<double(double)>& light_of_value) {
    return matches(out,
                   ref::map_samples(ref::decode(out),
                                    [&](double, int c, int x, int) {
                                        return c == 0 ? std::pow(light_of_value(x / 876.0), 1 / 2.4) : 0;
                                    }),
                   out.format(), {1.5, true});
}

auto pq_up_to(double peak) {
    return [=](double value) { return eetf(nits_of_pq(value), peak); };
}

/// What the SDR display shows for a BT.2020 colour in cd/m2.
Color shown(const Color& nits) {
    ref::Image in = rgb_image(2, 2, Transfer::Pq, [&](int c, int, int) { return pq(nits[c]); });
    in.color.primaries = Primaries::Bt2020;
    const Frame out = run("tonemap", to_frame(in, {"rgb48"}),
                          {.pixels = "rgbaf32", .color = {.transfer = {Transfer::Linear}}});
    const auto planes = ref::decode(out).planes;
    return {planes[0](0, 0), planes[1](0, 0), planes[2](0, 0)};
}

TEST(HdrToSdr, Hdr10FollowsBt2390AndComesOutAsBt709) {
    const Frame out = run("tonemap", grey_ramp(Transfer::Pq));
    EXPECT_TRUE(shows(out, pq_up_to(1000)));
    const Colorimetry color = out.format().color;
    EXPECT_EQ(color.primaries, Primaries::Bt709);
    EXPECT_EQ(color.matrix, YuvMatrix::Bt709);
    EXPECT_EQ(color.transfer.curve, Transfer::Bt709);
}

TEST(HdrToSdr, ThePeakIsTheParameterOrTheLeastThatTheStreamGives) {
    Frame in = grey_ramp(Transfer::Pq);
    in.metadata["hdr.mastering-peak"] = {4000};
    EXPECT_TRUE(shows(run("tonemap", in), pq_up_to(4000)));
    for (const auto& [content, used] : {std::pair(600.0, 600.0), {9000, 4000}, {0, 4000}}) {
        in.metadata["hdr.content-peak"] = {content};
        EXPECT_TRUE(shows(run("tonemap", in), pq_up_to(used))) << content;
    }
    EXPECT_TRUE(shows(run("tonemap peak=10000", in), pq_up_to(10000)));
    const auto clipped = [](double value) { return std::min(nits_of_pq(value) / white, 1.0); };
    EXPECT_TRUE(shows(run("tonemap peak=100", in), clipped));
    EXPECT_TRUE(shows(run("tonemap strength=0", in), clipped));
}

TEST(HdrToSdr, HlgIsShownAsOnItsReferenceDisplay) {
    EXPECT_TRUE(shows(run("tonemap", grey_ramp(Transfer::Hlg)),
                      [](double value) { return eetf(1000 * std::pow(scene_of_hlg(value), 1.2), 1000); }));
}

TEST(HdrToSdr, ColorsThatFitAreKept) {
    // BT.2087's matrix.
    for (const Color& bt709 : {Color{0.3, 0.17, 0.11}, {0.02, 0.1, 0.35}, {0.4, 0, 0}}) {
        const auto& [r, g, b] = bt709;
        const Color out = shown({white * (0.6274 * r + 0.3293 * g + 0.0433 * b),
                                 white * (0.0691 * r + 0.9195 * g + 0.0114 * b),
                                 white * (0.0164 * r + 0.0880 * g + 0.8956 * b)});
        EXPECT_THAT(out, testing::Pointwise(testing::DoubleNear(0.002), bt709));
    }
}

TEST(HdrToSdr, ColorsOutsideTheGamutKeepTheirLuminanceAndHue) {
    // BT.2020's green is -0.588, 1.133, -0.101 in BT.709, and has a luminance of 0.678.
    const auto [r, g, b] = shown({0, 0.3 * white, 0});
    const double luminance = 0.2126 * r + 0.7152 * g + 0.0722 * b;
    EXPECT_NEAR(luminance, 0.3 * 0.678, 0.002);
    EXPECT_NEAR(r, 0, 1e-4);
    EXPECT_NEAR((b - luminance) / (g - luminance), (-0.101 - 0.678) / (1.133 - 0.678), 0.01);
}

TEST(HdrToSdr, ABrightColorKeepsItsHueWhereClippingWouldTurnItYellow) {
    const auto [r, g, b] = shown({900, 450, 100});
    EXPECT_NEAR(r, 1, 0.005);
    // In BT.709 it is 1223, 397, 50.
    EXPECT_NEAR((g - b) / (r - b), (397.0 - 50) / (1223 - 50), 0.01);
}

TEST(HdrToSdr, FusedAndUnfusedAgreeOnAnyCodes) {
    const Frame in = random_frame({"p010", 67, 35, video(Transfer::Pq, "p010", 2).color}, 4, 6);
    EXPECT_TRUE(same_pixels(run("tonemap", in, {}, {.fuse = false, .lanes = 2}), run("tonemap", in), {1}));
}

TEST(HdrToSdr, TheLocalMethodTakesItToo) {
    const ref::Plane luma =
        ref::decode(run("tonemap method=local detail=0", grey_ramp(Transfer::Pq))).planes[0];
    EXPECT_TRUE(std::is_sorted(luma.samples.begin(), luma.samples.begin() + luma.width));
    EXPECT_LT(luma(0, 0), 0.01);
    EXPECT_LT(luma(800, 0), 0.99);
    EXPECT_GT(luma(876, 0), 0.9);
}

}  // namespace
}  // namespace clumen::test
