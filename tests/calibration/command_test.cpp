#include <clumen/base/text.h>

#include "config.h"
#include "modules/tuning/tuning_file.h"
#include "tests/calibration/camera.h"
#include "tests/cli/sandbox.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

double linear(double srgb_code) {
    return std::pow((srgb_code / 255 + 0.055) / 1.055, 2.4);
}

class Calibrate : public Sandbox {
protected:
    Calibrate() { write_all({"day.raw"}, {KnownCamera{}.shoot()}); }

    static std::string command(const std::string& flags) {
        return "clumen calibrate color --size 400x300 --format grbg12 --black-level 256 " + flags;
    }

    /// Of an RGB file of the camera's size.
    static std::array<double, 3> codes_at(const std::string& file, int x, int y) {
        const std::string bytes = load(file);
        const auto* pixel = reinterpret_cast<const uint8_t*>(&bytes.at(3 * (400 * y + x)));
        return {1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
    }

    const std::string corners = "--corners 110,96,290,96,110,204,290,204";
};

TEST_F(Calibrate, MakesATuningWithWhichIspGivesTheChartsColours) {
    write_all({"day.raw"}, {KnownCamera{.exposure = 1, .flare = 0.04, .shot = 0, .read = 0}.shoot()});
    const Outcome outcome =
        shell("OCL_ICD_VENDORS=/nowhere " + command("-i day.raw -o tuning.json " + corners));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                testing::ContainsRegex("before +mean CIE76 [12][0-9]\\..*after +mean CIE76 0\\."));
    EXPECT_THAT(outcome.err, HasSubstr("flare"));
    ASSERT_TRUE(
        succeeds("clumen run -i day.raw --size 400x300 --format grbg12 -o out.raw -p 'isp tuning=tuning.json "
                 "quality=fast look=neutral'"));
    // Against a grey, so that the picture's exposure does not matter.
    const double grey = linear(codes_at("out.raw", 182, 204)[1]) / linear(160);
    for (const auto& [x, y, expected] :
         {std::tuple(110, 132, std::array{214, 126, 44}), std::tuple(110, 168, std::array{56, 61, 150}),
          std::tuple(290, 204, std::array{52, 52, 52})})
        for (size_t c = 0; c < 3; ++c)
            EXPECT_NEAR(linear(codes_at("out.raw", x, y)[c]) / grey, linear(expected[c]),
                        0.003 + 0.02 * linear(expected[c]));
    EXPECT_TRUE(refuses("clumen run -i sim: -p 'isp tuning=tuning.json' --container raw -o tuning.json", 2,
                        {"also the input"}));
}

TEST_F(Calibrate, FlagsBelongToThePictureBeforeThem) {
    write_all({"lamp.raw"}, {KnownCamera{.light = {0.9, 1, 0.3}, .angle = 3}.shoot()});
    write_all({"flat.raw"}, {KnownCamera{.shot = 0, .has_chart = false}.shoot()});
    ASSERT_TRUE(succeeds(
        command(formatted("-i lamp.raw --temperature 2800 --flat flat.raw -i day.raw {} --temperature "
                          "6500 --preview seen.raw -o t.json",
                          corners))));
    const auto tuning = load_tuning("t.json");
    EXPECT_THAT(*tuning->black_level, testing::Each(0.0625));
    EXPECT_THAT(tuning->white_curve(2800), Pointwise(DoubleNear(0.01), {0.9, 0.3}));
    EXPECT_THAT(tuning->white_curve(6500), Pointwise(DoubleNear(0.01), {0.5, 0.625}));
    EXPECT_NEAR(tuning->shading_grid->gains.knots.at(0).first, 6500, 150);
    EXPECT_THAT(codes_at("seen.raw", 110, 96 - 7), ElementsAre(0, 255, 0));
    EXPECT_THAT(codes_at("seen.raw", 110, 96), Pointwise(DoubleNear(12), {115, 82, 68}));
}

TEST_F(Calibrate, RefusesAndLosesNothing) {
    write_all({"wall.raw"}, {KnownCamera{.has_chart = false}.shoot()});
    save("old.json", "old");
    EXPECT_TRUE(refuses("clumen calibrate", 2, {"calibrate color"}));
    EXPECT_TRUE(refuses(command("-o old.json"), 2, {"needs -i"}));
    EXPECT_TRUE(refuses(command("-i day.raw"), 2, {"needs -o"}));
    EXPECT_TRUE(refuses(command("-i day.raw -o ./day.raw"), 2, {"also the input"}));
    EXPECT_TRUE(refuses(command("-i day.raw -o new.json --preview day.raw"), 2, {"also the input"}));
    EXPECT_TRUE(refuses(command("-i day.raw -o new --preview ./new"), 2, {"both"}));
    EXPECT_TRUE(refuses(command("-i day.raw -o old.json --corners 1,2,3"), 2, {"--corners", "not 8"}));
    EXPECT_TRUE(refuses(command("-i day.raw -i wall.raw -o old.json --temperature 3000 --temperature 5000"),
                        2, {"twice"}));
    EXPECT_TRUE(refuses(command("-i day.raw -o old.json --white-level 200"), 2, {"below white"}));
    EXPECT_TRUE(refuses(command("-i day.raw -i wall.raw -o old.json"), 1, {"wall.raw", "--corners"}));
    EXPECT_TRUE(refuses("clumen calibrate color -i day.raw --size 400x300 --format gray12 -o old.json", 2,
                        {"Bayer"}));
    EXPECT_TRUE(
        refuses("clumen calibrate color -i day.raw --size 400x300 --format gbrg12 -o old.json " + corners, 1,
                {"Bayer order"}));
    EXPECT_EQ(load("old.json"), "old");
}

using CalibrateOnData = DataSandbox;

TEST_F(CalibrateOnData, FindsAndFitsRealCharts) {
    // With the gains that the grey patches call for.
    std::vector<std::pair<std::string, std::array<double, 2>>> shots{
        {"colorchecker_1920x1080_bggr12.raw --size 1920x1080 --format bggr12 --black-level 0", {1.56, 1.17}},
        {"outdoor2_2592x1536_grbg8.raw --size 2592x1536 --format grbg8 --black-level 12.5", {2.03, 1.58}}};
#ifdef HAVE_LIBRAW
    shots.push_back({"colorchart.dng", {1.49, 2.27}});
#endif
    for (const auto& [input, gains] : shots) {
        const Outcome outcome = shell("clumen calibrate color -o t.json -i data/raw/" + input);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out, testing::ContainsRegex("after +mean CIE76 [0-7]\\."));
        const auto grey = load_tuning("t.json")->white_curve(5000);
        EXPECT_THAT((std::array{1 / grey[0], 1 / grey[1]}), Pointwise(DoubleNear(0.06), gains));
    }
}

}  // namespace
}  // namespace clumen::test
