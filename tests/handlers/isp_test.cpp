#include <algorithm>

#include <clumen/base/text.h>

#include "tests/reference/enhance.h"
#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const SensorInfo camera{.black_level = {{60, 62, 64, 66}},
                        .white_level = 1000,
                        .white_balance = {{1.9, 1, 1.5}},
                        .color_matrix = {{1.6, -0.5, -0.1, -0.3, 1.5, -0.2, 0, -0.6, 1.6}}};
const FrameFormat from_camera{.pixels = "rggb10", .sensor = camera};

/// The stages up to linear RGB.
ref::Image develop(const ref::Image& in, const SensorInfo& sensor = camera, bool clip_highlights = true) {
    ref::Image image =
        ref::black_level(in, {sensor.black_level->begin(), sensor.black_level->end()}, sensor.white_level);
    image = ref::white_balance(image, *sensor.white_balance, clip_highlights);
    return ref::color_matrix(image, *sensor.color_matrix);
}

ref::Image finish(const ref::Image& linear) {
    return ref::gamma(linear, {Transfer::Srgb});
}

std::vector<std::string> warnings(const std::string& pipeline, const SensorInfo& sensor = {}) {
    return Pipeline(context(), pipeline)
        .explain({{.pixels = "rggb10", .width = 8, .height = 8, .sensor = sensor}})
        .warnings;
}

/// The stages that the references above have.
const std::string plain =
    "isp quality=fast look=neutral bad-pixel=off exposure=off white-balance.verify-as-shot=off ";

/// The handlers that the plan holds, in order.
std::string stages_of(const std::string& pipeline, const FrameFormat& input = {"rggb10", 64, 64}) {
    std::vector<std::string> names;
    const auto handlers = Registry::built_in().handlers();
    for (const PlanSummary::Step& step : Pipeline(context(), pipeline).explain({input}).steps)
        for (const std::string& label : step.stages)
            if (std::ranges::count(handlers, label, &HandlerInfo::name) && !std::ranges::count(names, label))
                names.push_back(label);
    return join(names, " ");
}

std::vector<std::string> sources(const std::string& pipeline) {
    return kernel_sources(Pipeline(context(), pipeline).explain({{"rggb10", 64, 64}}));
}

TEST(Isp, TakesAllItNeedsFromTheInputsMetadata) {
    EXPECT_TRUE(
        agrees({plain, from_camera, {"rgb"}, [](const ref::Image& in) { return finish(develop(in)); }}));
}

TEST(Isp, ParametersBeatMetadata) {
    const SensorInfo chosen{
        {{20, 20, 20, 20}}, camera.white_level, {{1.2, 1, 2}}, {{0, 1, 0, 0, 0, 1, 1, 0, 0}}};
    EXPECT_TRUE(agrees(
        {plain +
             "black-level.level=20 white-balance.r=1.2 white-balance.b=2 color-matrix.m=0,1,0,0,0,1,1,0,0",
         from_camera,
         {"rgb"},
         [&](const ref::Image& in) { return finish(develop(in, chosen)); }}));
}

TEST(Isp, QualityAndLookChooseTheStages) {
    EXPECT_EQ(stages_of("isp"),
              "black-level white-balance exposure raw-denoise bad-pixel demosaic color-matrix tone-curve "
              "chroma-denoise hue sharpen");
    EXPECT_EQ(stages_of("isp quality=fast"),
              "black-level white-balance exposure bad-pixel demosaic color-matrix tone-curve hue");
    EXPECT_EQ(stages_of("isp look=neutral"),
              "black-level white-balance exposure raw-denoise bad-pixel demosaic color-matrix gamma "
              "chroma-denoise");
    EXPECT_NE(sources("isp quality=best"), sources("isp"));
    EXPECT_EQ(sources("isp quality=best"),
              sources("isp demosaic.method=best raw-denoise.radius=2 chroma-denoise.radius=8"));
}

TEST(Isp, AStageIsDroppedOrWokenWhateverThePresetsSay) {
    EXPECT_THAT(stages_of("isp bad-pixel=off"), testing::Not(HasSubstr("bad-pixel")));
    EXPECT_THAT(stages_of("isp quality=fast adjust.hue=5 sharpen=on lens-shading.radial=1,0"),
                testing::AllOf(HasSubstr("lens-shading demosaic"), testing::EndsWith("adjust sharpen")));
    EXPECT_THAT(stages_of("isp gamma.curve=bt709"), HasSubstr("color-matrix gamma"));
    EXPECT_TRUE(
        agrees({"isp quality=fast bad-pixel=off exposure=off white-balance.verify-as-shot=off "
                "gamma=off white-balance.highlights=keep",
                from_camera,
                {"rgb"},
                [](const ref::Image& in) { return develop(in, camera, false); }}));
}

TEST(Isp, AStageWokenInTheNeutralLookAddsNothingOfItsOwn) {
    const Frame input = to_frame(lit_scene(64, 32, {0.5, 0.9, 0.6}), {"rggb10"});
    const std::string fast = "isp quality=fast exposure.digital-gain=1 ";
    EXPECT_TRUE(same_pixels(run(fast + "look=neutral tone-curve.points=0,1 hue.shift=0", input, {"nv12"}),
                            run(fast + "tone-curve.contrast=0 hue.saturation=1", input, {"nv12"})));
}

TEST(Isp, ALiveParameterWakesItsStageInMidStream) {
    const Frame input = random_frame({.pixels = "rggb10", .width = 16, .height = 8, .sensor = camera});
    Pipeline pipeline(context(), plain);
    pipeline.configure(input.format());
    pipeline.push(input);
    pipeline.set("isp", "adjust.saturation", 0.0);
    const ref::Codes grey = ref::read_codes(run_all(pipeline, {input}).at(1));
    EXPECT_EQ(grey[0].samples, grey[2].samples);
}

TEST(Isp, FusedAndUnfusedAgreeAtEachQuality) {
    const Frame input = to_frame(lit_scene(203, 77, {0.5, 0.9, 0.6}), {"rggb10"});
    for (const char* pipeline : {"isp quality=fast", "isp", "isp quality=best"})
        EXPECT_TRUE(
            same_pixels(run(pipeline, input, {"nv12"}), run(pipeline, input, {"nv12"}, {.fuse = false}), {1}))
            << pipeline;
}

TEST(Isp, WhatTheSensorSaturatedIsWhiteNotPink) {
    const Frame input = flat_frame({.pixels = "rggb10", .width = 16, .height = 16, .sensor = camera}, {1023});
    for (const char* pipeline : {"isp", "isp look=neutral"}) {
        const Frame output = run(pipeline, input, {"nv12"});
        EXPECT_TRUE(same_pixels(output, flat_frame(output.format(), {235, 128, 128}))) << pipeline;
    }
}

TEST(Isp, OverrulesAsShotGainsOnlyWhereTheSceneBeliesThem) {
    const Frame scene = to_frame(lit_scene(128, 96, {0.5, 0.9, 0.6}), {"rggb10"});
    const auto red_gain = [&](double as_shot) {
        FrameFormat shot = scene.format();
        shot.sensor = {.black_level = {{0, 0, 0, 0}}, .white_balance = {{as_shot, 1, 1.5}}};
        return run("isp quality=fast", Frame(shot, {scene.planes()[0]}), {"nv12"})
            .metadata.at("white-balance.gains")[0];
    };
    EXPECT_NEAR(red_gain(1.9), 1.9, 1e-9);
    EXPECT_NEAR(red_gain(3), 1.8, 0.1);
}

TEST(Isp, SkipsWhatTheChainHasAlreadyDone) {
    EXPECT_EQ(sources("isp ! isp"), sources("isp"));
    EXPECT_EQ(sources("black-level level=64 ! isp"), sources("isp black-level.level=64"));
    EXPECT_THAT(stages_of("demosaic ! isp"), testing::Not(HasSubstr("bad-pixel")));
}

TEST(Isp, OnlyFinishesAPictureThatIsNotInLinearLight) {
    EXPECT_TRUE(agrees({"isp", {"nv12"}, {"nv12"}, std::identity(), rounding}));
    EXPECT_TRUE(
        agrees({"isp sharpen.amount=0.7 sharpen.halo=255", {"nv12"}, {"nv12"}, [](const ref::Image& in) {
                    return ref::sharpen(in, 0.7);
                }}));
}

TEST(Isp, ItsOwnMatrixKeepsGreyAndLiftsColour) {
    const auto centre = [](const std::array<double, 3>& codes) {
        const Frame mosaic =
            paint({"rggb10", 8, 8}, [&](int, int x, int y) { return codes.at(x % 2 + y % 2); });
        const ref::Codes rgb = ref::read_codes(run(plain + "black-level.level=0 white-balance.r=1", mosaic));
        return std::array{rgb[0](4, 4), rgb[1](4, 4), rgb[2](4, 4)};
    };
    // 221 of 1023 is 128 in sRGB, and 400 is 168.
    EXPECT_THAT(centre({221, 221, 221}), ElementsAre(128, 128, 128));
    EXPECT_THAT(centre({400, 221, 221}), ElementsAre(testing::Gt(168), testing::Le(128), testing::Le(128)));
}

TEST(Isp, WarnsOnlyWhenItDoesNotKnowTheBlackLevel) {
    EXPECT_THAT(warnings("isp"), ElementsAre(HasSubstr("black")));
    EXPECT_THAT(warnings("isp", camera), IsEmpty());
    for (const char* pipeline :
         {"isp black-level.level=0", "isp black-level=off", "black-level level=64 ! isp"})
        EXPECT_THAT(warnings(pipeline), IsEmpty()) << pipeline;
}

TEST(Isp, AdviceIsGivenWhereRawDataGoesUndevelopedOrThereIsNothingToDo) {
    const auto advice = [](const char* chain, const char* pixels) {
        return Pipeline(context(), chain).explain({{pixels, 64, 64}}).warnings;
    };
    EXPECT_THAT(advice("scale width=32", "rggb8"), ElementsAre(HasSubstr("start with 'isp !'")));
    EXPECT_THAT(advice("isp black-level.level=4 ! scale width=32", "rggb8"), IsEmpty());
    EXPECT_THAT(advice("isp", "rgb"), ElementsAre(HasSubstr("does nothing")));
    EXPECT_TRUE(fails([] { Pipeline::parse("isp level=64"); }, {"did you mean 'black-level.level'"}));
}

TEST(Isp, ItsWarningIsLoggedOnceNotForEachFrame) {
    const CapturedLog log;
    const Frame input = random_frame({"rggb10", 8, 8});
    Pipeline pipeline(context(), plain);
    pipeline.configure(input.format());
    run_all(pipeline, {input, input, input});
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr("black")));
}

}  // namespace
}  // namespace clumen::test
