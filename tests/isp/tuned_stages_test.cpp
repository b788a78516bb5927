// What the stages take from a tuning file.
#include <fstream>

#include <clumen/base/text.h>

#include "tests/isp/scenes.h"
#include "tests/reference/sensor.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TunedStage : public testing::Test {
protected:
    /// The `tuning=` parameter for a file with these keys.
    std::string tuning(const std::string& keys) const {
        const auto path = folder_.path() / "tuning.json";
        std::ofstream(path) << R"({"format": "clumen-tuning", "version": 1, )" << keys << '}';
        return formatted("tuning='{}'", path.string());
    }

private:
    TemporaryFolder folder_;
};

/// `gain(colour, x, y)`, where the picture runs from 0 to 1 each way.
Check shading(const std::string& pipeline, const std::function<double(int, double, double)>& gain) {
    const auto reference = [=](const ref::Image& in) {
        return ref::map_samples(in, [&](double value, int, int x, int y) {
            return value * gain(in.color_at(0, x, y), (x + 0.5) / in.width(), (y + 0.5) / in.height());
        });
    };
    return {pipeline, {"grbg10"}, {"grbg10"}, reference, rounding};
}

/// Red rises across and blue has a ridge along the middle row, each three times as much at 7000 K as at 3000
/// K.
constexpr const char* two_grids = R"("shading_grid": {"columns": 2, "rows": 3, "tables": [
    {"temperature": 3000, "red": [1.1, 1.3, 1.1, 1.3, 1.1, 1.3], "green": [1, 1, 1, 1, 1, 1], "blue": [1, 1, 1.1, 1.1, 1, 1]},
    {"temperature": 7000, "red": [1.3, 1.9, 1.3, 1.9, 1.3, 1.9], "green": [1, 1, 1, 1, 1, 1], "blue": [1, 1, 1.3, 1.3, 1, 1]}]})";

double grid_at_5000(int colour, double x, double y) {
    return 1 + std::array{0.8 * x, 0.0, std::max(0.2 - 0.6 * std::abs(y - 0.5), 0.0)}.at(colour);
}

TEST_F(TunedStage, ShadingInterpolatesAGridInPlaceAndTemperature) {
    const std::string pipeline = "lens-shading " + tuning(two_grids);
    EXPECT_TRUE(agrees_at_several_widths(shading(pipeline, grid_at_5000)));
    EXPECT_TRUE(agrees(shading(pipeline + " strength=0.5", [](int colour, double x, double y) {
        return (1 + grid_at_5000(colour, x, y)) / 2;
    })));
}

TEST_F(TunedStage, RadialShadingComesFromTheFileOrBeatsIt) {
    const auto gain = [](int colour, double x, double y) {
        // The picture is four times as wide as high.
        const double r2 = (std::pow(4 * (2 * x - 1), 2) + std::pow(2 * y - 1, 2)) / 17;
        return 1 + 0.2 * (colour + 1) * r2 + 0.1 * colour * r2 * r2;
    };
    Check check =
        shading("lens-shading " +
                    tuning(R"("shading_radial": {"red": [0.2, 0], "green": [0.4, 0.1], "blue": [0.6, 0.2]})"),
                gain);
    check.sizes = {{128, 32}, {36, 9}};
    EXPECT_TRUE(agrees_wide_and_narrow(check));
    check.pipeline = "lens-shading radial=0.2,0,0.4,0.1,0.6,0.2 " + tuning(two_grids);
    EXPECT_TRUE(agrees(check));
}

TEST_F(TunedStage, ShadingStaysWithTheSensorWhenThePictureIsTurnedOrCropped) {
    const Frame input = random_frame({"grbg10", 90, 50});
    for (const std::string& shade :
         {"lens-shading " + tuning(two_grids), std::string("lens-shading radial=0.5,0.2")})
        for (const char* geometry : {"rotate", "crop x=11 y=4 width=60 height=30 ! rotate angle=180"})
            EXPECT_TRUE(same_pixels(run(formatted("{} ! {}", geometry, shade), input),
                                    run(formatted("{} ! {}", shade, geometry), input), {1, true}))
                << geometry << shade;
}

TEST_F(TunedStage, AnAreaSaysWhichPartOfTheSensorTheInputIs) {
    const std::string pipeline = "lens-shading " + tuning(two_grids);
    EXPECT_TRUE(agrees(shading(pipeline + " area=0.5,0.25,0.5,0.5", [](int colour, double x, double y) {
        return grid_at_5000(colour, 0.5 + x / 2, 0.25 + y / 2);
    })));
    EXPECT_TRUE(fails(
        [&] {
            run(pipeline + " area=0.5,0,0.6,1", random_frame({"grbg10", 8, 8}));
        },
        {"past the sensor"}));
}

TEST_F(TunedStage, ASteepGridNeverDarkens) {
    const std::string file = tuning(R"("shading_grid": {"columns": 2, "rows": 2, "tables": [
        {"temperature": 5000, "red": [1, 4, 1, 4], "green": [1, 4, 1, 4], "blue": [1, 4, 1, 4]}]})");
    EXPECT_TRUE(agrees(
        shading("lens-shading " + file, [](int, double x, double) { return std::max(6 * x - 0.5, 1.0); })));
}

TEST_F(TunedStage, TheControlLoopsDoNotMeterShadingThatIsSwitchedOff) {
    const Frame scene = to_frame(lit_scene(128, 96, {0.5, 0.9, 0.6}), {"rggb10"});
    const auto gains = [&](const std::string& settings) {
        return run("isp quality=fast black-level.level=0 " + settings, scene, {"nv12"})
            .metadata.at("white-balance.gains");
    };
    EXPECT_EQ(gains("lens-shading=off " + tuning(two_grids)), gains(""));
}

TEST_F(TunedStage, ShadingWithNothingToGoOnSaysSo) {
    EXPECT_THAT(Pipeline(context(), "lens-shading").explain({{"rggb10", 8, 8}}).warnings,
                ElementsAre(HasSubstr("radial=")));
}

TEST_F(TunedStage, BlackFollowsItsColourAndTheDepthAndBeatsTheInput) {
    const std::string file = tuning(R"("levels": {"bits": 10, "black": [60, 62, 64, 66], "white": 1000})");
    const FrameFormat input{.pixels = "gbrg12", .sensor = {.black_level = {{1, 1, 1, 1}}}};
    EXPECT_TRUE(agrees({"black-level " + file,
                        input,
                        {"gbrg12"},
                        [](const ref::Image& in) {
                            return ref::black_level(in, {256, 264, 240, 248}, 4000);
                        },
                        rounding}));
    EXPECT_TRUE(agrees({"black-level level=100 " + file,
                        input,
                        {"gbrg12"},
                        [](const ref::Image& in) { return ref::black_level(in, {100}, 4000); },
                        rounding}));
}

TEST_F(TunedStage, TheMatrixIsThatOfTheLightsTemperature) {
    const std::string file = tuning(R"("color_matrices": [
        {"temperature": 4000, "matrix": [1, 0, 0, 0, 1, 0, 0, 0, 1]},
        {"temperature": 8000, "matrix": [1.8, -0.8, 0, 0, 1, 0, 0, -0.4, 1.4]}])");
    const FrameFormat linear{.pixels = "rgb", .color = {.transfer = {Transfer::Linear}}};
    EXPECT_TRUE(agrees({"color-matrix " + file, linear, {"rgb"}, [](const ref::Image& in) {
                            return ref::color_matrix(in, {1.2, -0.2, 0, 0, 1, 0, 0, -0.1, 1.1});
                        }}));
}

TEST_F(TunedStage, TheToneCurveTakesThePlaceOfTheDefault) {
    std::vector<std::string> points;
    const auto curve = [](double light) { return 5 * light / (1 + 4 * light); };
    for (int i = 0; i <= 64; ++i) points.push_back(formatted("[{}, {}]", i / 64.0, curve(i / 64.0)));
    const auto reference = [&](ref::Image in) {
        in.color.transfer = {Transfer::Srgb};
        return ref::map_samples(in, [&](double light, int, int, int) { return curve(light); });
    };
    EXPECT_TRUE(agrees({"tone-curve " + tuning(formatted(R"("tone_curve": [{}])", join(points, ","))),
                        {.pixels = "gray16", .color = {.transfer = {Transfer::Linear}}},
                        {"gray16"},
                        reference}));
}

}  // namespace
}  // namespace clumen::test
