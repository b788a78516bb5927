#include "modules/calibration/color_calibration.h"
#include "modules/calibration/find_chart.h"
#include "modules/calibration/temperature.h"
#include "modules/common/least_squares.h"
#include "modules/tuning/shading.h"
#include "tests/calibration/camera.h"
#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using namespace calibration;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

MeasuredChart chart_of(const KnownCamera& camera, Circumstances known = {"shot"}) {
    return {std::move(known), sample_chart(camera.picture(), camera.corners()), {400, 300}};
}

void expect_the_cameras_colours(const Tuning& tuning, double tolerance = 0.02) {
    EXPECT_THAT(tuning.color_matrices(5000), Pointwise(DoubleNear(tolerance), KnownCamera::matrix));
    EXPECT_THAT(tuning.white_curve(5000), Pointwise(DoubleNear(0.006), {0.5, 0.625}));
}

TEST(LeastSquares, FitsALineAndKnowsWhenItCannot) {
    LeastSquares line(2);
    line.add({0, 1}, 0);
    EXPECT_FALSE(line.solve());
    line.add({1, 1}, 3);
    line.add({2, 1}, 3);
    EXPECT_THAT(*line.solve(), Pointwise(DoubleNear(1e-9), {1.5, 0.5}));
}

TEST(LeastSquares, LengthsFindTheMedian) {
    const auto errors = [](const Vector& x) { return Errors{{x[0] - 100}, {x[0] - 200}, {x[0] - 9000}}; };
    EXPECT_NEAR(minimise_lengths({0}, errors)[0], 200, 0.1);
}

TEST(RawPicture, ReadsEachLayoutAndOrder) {
    for (const char* name : {"rggb8", "bggr10", "grbg10p", "gbrg12p", "rggb14p", "bggr16"}) {
        const Frame frame = random_frame({name, 13, 5}, 1, 3);
        const auto code = [codes = ref::read_codes(frame)[0], name](char colour, int x, int y) {
            const int site = static_cast<int>(std::string_view(name).find(colour));
            return (codes(2 * x + site % 2, 2 * y + site / 2) - (site + 1)) / (200.0 - (site + 1));
        };
        const RawPicture picture = RawPicture::unpack(frame, {{1, 2, 3, 4}, 200});
        ASSERT_EQ(picture.blocks.size(), 12U);
        for (int i = 0; i < 12; ++i) {
            EXPECT_NEAR(picture.color(i % 6, i / 6)[0], code('r', i % 6, i / 6), 1e-4) << name;
            EXPECT_NEAR(picture.color(i % 6, i / 6)[2], code('b', i % 6, i / 6), 1e-4) << name;
        }
    }
}

TEST(RawPicture, IsUpright) {
    const auto corner = [](Orientation orientation) {
        const Frame frame = paint({.pixels = "rggb8", .width = 6, .height = 4, .orientation = orientation},
                                  [](int, int x, int y) { return x + 10 * y; });
        return RawPicture::unpack(frame, {{}, 1}).at(0, 0)[0];
    };
    EXPECT_THAT((std::array{corner({1}), corner({2}), corner({3}), corner({0, true}), corner({1, true})}),
                ElementsAre(20, 24, 4, 4, 24));
}

TEST(FindChart, AtAnyAngleAndSizeAndInPoorLight) {
    for (const KnownCamera& camera : std::vector<KnownCamera>{{},
                                                              {.pitch = 16, .angle = 0.3},
                                                              {.angle = 1.6, .lean = 0.06},
                                                              {.angle = 3.9, .mirrored = true},
                                                              {.exposure = 0.05, .flare = 0.005},
                                                              {.exposure = 1.6, .slope = 1},
                                                              {.hidden = 8}}) {
        const auto found = find_chart(camera.picture());
        ASSERT_TRUE(found) << camera.angle << ' ' << camera.exposure;
        for (size_t i = 0; i < 4; ++i)
            EXPECT_LT(
                std::hypot((*found)[i].x - camera.corners()[i].x, (*found)[i].y - camera.corners()[i].y),
                0.1 * camera.pitch);
    }
}

TEST(FindChart, IsNotFooledByOtherSquares) {
    EXPECT_FALSE(find_chart(KnownCamera{.has_chart = false}.picture()));
    const Frame tiles = paint({"rggb8", 400, 300}, [](int, int x, int y) {
        return x % 24 < 4 || y % 24 < 4
                   ? 5
                   : 20 + std::mt19937(x / 24 * 1000 + y / 24 * 10 + x % 2 + y % 2)() % 200;
    });
    EXPECT_FALSE(find_chart(RawPicture::unpack(tiles, {{}, 255})));
}

TEST(ColorCalibration, FindsTheMatrixGainsAndNoise) {
    const ColorCalibration result = calibrate_color({chart_of({.pitch = 60})}, {});
    expect_the_cameras_colours(result.tuning);
    EXPECT_GT(result.charts[0].before, 10);
    EXPECT_LT(result.charts[0].after, 0.5);
    EXPECT_EQ(result.flare, Rgb{});

    const NoiseModel noise =
        *calibrate_color({chart_of({.shot = 4e-4, .read = 6e-3, .pitch = 60}, {.gain = 2})}, {}).tuning.noise;
    EXPECT_NEAR(noise.shot, 2e-4, 2e-5);
    EXPECT_NEAR(noise.read, 3e-3, 3e-4);
}

TEST(ColorCalibration, IsNotBentByExposureUnevenLightFlareOrAHiddenPatch) {
    for (const KnownCamera& camera : std::vector<KnownCamera>{{.exposure = 0.1, .shot = 1e-6, .read = 3e-4},
                                                              {.exposure = 2},
                                                              {.slope = 1},
                                                              {.flare = 0.05},
                                                              {.hidden = 8}}) {
        SCOPED_TRACE(testing::Message() << camera.exposure << ' ' << camera.slope << ' ' << camera.flare);
        const ColorCalibration result = calibrate_color({chart_of(camera)}, {});
        EXPECT_THAT(result.tuning.color_matrices(5000), Pointwise(DoubleNear(0.04), KnownCamera::matrix));
        EXPECT_NEAR(result.flare[1], camera.flare, 0.002);
        // Taking flare off rescales each colour, as the black level does.
        EXPECT_NEAR(result.tuning.white_curve(5000)[0], 0.5 * (1 - camera.flare) / (1 - 0.5 * camera.flare),
                    0.006);
    }
    EXPECT_TRUE(chart_of({.exposure = 2}).patches[white_patch].clipped);
    EXPECT_NEAR(calibrate_color({chart_of({.slope = 1})}, {}).charts[0].fit.unevenness, std::exp(180.0 / 400),
                0.03);
}

TEST(ColorCalibration, KeepsOnlyTheFlareThatAllShotsHave) {
    EXPECT_EQ(calibrate_color({chart_of({.flare = 0.05}), chart_of({})}, {}).flare, Rgb{});
}

TEST(ColorCalibration, SeveralLightsGiveACurve) {
    const KnownCamera warm{.light = {0.9, 1, 0.3}};
    const Tuning tuning =
        calibrate_color({chart_of({}, {.temperature = 6000}), chart_of(warm, {.temperature = 3000}),
                         chart_of(warm, {.temperature = 3010})},
                        {})
            .tuning;
    ASSERT_EQ(tuning.white_curve.knots.size(), 2U);
    EXPECT_THAT(tuning.white_curve(3000), Pointwise(DoubleNear(0.006), {0.9, 0.3}));
    EXPECT_THAT(tuning.white_curve(6000), Pointwise(DoubleNear(0.006), {0.5, 0.625}));
}

TEST(Temperatures, FollowThoseThatAreKnown) {
    // Halfway in the logarithm is halfway in mired.
    EXPECT_THAT(estimate_temperatures({{4, 2500}, {1, 10000}, {2}}),
                ElementsAre(2500, 10000, DoubleNear(4000, 20)));
    EXPECT_THAT(estimate_temperatures({{3, 4000}, {3}}), ElementsAre(4000, 4000));
    const auto guessed = estimate_temperatures({{2}, {0.6}});
    EXPECT_LT(guessed[0], 3500);
    EXPECT_GT(guessed[1], 5000);
}

TEST(FlatField, GivesTheLensesGainsAndTakesThemOffTheChart) {
    KnownCamera camera{.vignetting = {1.8, 1, 0.6}, .pitch = 64, .has_chart = false};
    const MeasuredFlat flat{{"flat"}, FlatField::measure(camera.picture())};
    camera.has_chart = true;
    const ColorCalibration result = calibrate_color({chart_of(camera)}, {flat});
    expect_the_cameras_colours(result.tuning, 0.03);
    EXPECT_LT(result.charts[0].after, 1);
    const Rgb centre = shading_gains(result.tuning, 0.5, 0.5, 1, 5000);
    const Rgb aside = shading_gains(result.tuning, 0.1, 0.9, 1, 5000);
    for (size_t c = 0; c < 3; ++c) EXPECT_NEAR(aside[c] / centre[c], 1 + 0.64 * camera.vignetting[c], 0.04);
}

TEST(ColorCalibration, SaysWhatIsWrongWithAPicture) {
    const auto refused = [](const KnownCamera& camera, const std::string& words) {
        return fails([&] { calibrate_color({chart_of(camera)}, {}); }, {"shot: ", words}, ErrorCode::BadData);
    };
    EXPECT_TRUE(refused({.exposure = 8}, "clipped"));
    EXPECT_TRUE(refused({.exposure = 0}, "too dark"));
    EXPECT_TRUE(refused({.has_chart = false}, "ColorChecker's colours"));

    const auto no_flat = [](const KnownCamera& camera, const std::string& words) {
        return fails([&] { FlatField::measure(camera.picture()); }, {words}, ErrorCode::BadData);
    };
    EXPECT_TRUE(no_flat({.exposure = 1, .flare = 0.05}, "no flat field"));
    EXPECT_TRUE(no_flat({.exposure = 3, .has_chart = false}, "clipped"));
    EXPECT_TRUE(no_flat({.exposure = 0, .has_chart = false}, "too dark"));

    const RawPicture picture = KnownCamera{}.picture();
    EXPECT_TRUE(fails(
        [&] {
            sample_chart(picture, {{{50, 50}, {350, 50}, {350, 250}, {50, 250}}});
        },
        {"in that order"}));
    EXPECT_TRUE(fails(
        [&] {
            sample_chart(picture, {{{50, 50}, {399, 50}, {50, 250}, {350, 250}}});
        },
        {"patch 6", "400x300"}));
    EXPECT_TRUE(fails([&] { sample_chart(picture, {}); }, {"too close"}));
}

}  // namespace
}  // namespace clumen::test
