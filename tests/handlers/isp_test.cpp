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
const FrameFormat tagged{.pixels = "rggb10", .sensor = camera};

/// The stages up to linear RGB.
ref::Image develop(const ref::Image& in, const SensorInfo& sensor = camera, bool clip_highlights = true) {
    ref::Image image =
        ref::black_level(in, {sensor.black_level->begin(), sensor.black_level->end()}, sensor.white_level);
    image = ref::white_balance(image, sensor.white_balance.value_or(ref::grey_world(image)), clip_highlights);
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

TEST(Isp, TakesAllItNeedsFromTheInputsMetadata) {
    const Check check{"isp", tagged, {"rgb"}, [](const ref::Image& in) { return finish(develop(in)); }};
    EXPECT_TRUE(agrees(check));
    EXPECT_TRUE(agrees(check, Schedule{.fuse = false}));
}

TEST(Isp, ParametersBeatMetadata) {
    const SensorInfo chosen{
        {{20, 20, 20, 20}}, camera.white_level, {{1.2, 1, 2}}, {{0, 1, 0, 0, 0, 1, 1, 0, 0}}};
    EXPECT_TRUE(agrees(
        {"isp black-level.level=20 white-balance.r=1.2 white-balance.b=2 color-matrix.m=0,1,0,0,0,1,1,0,0",
         tagged,
         {"rgb"},
         [&](const ref::Image& in) { return finish(develop(in, chosen)); }}));
}

TEST(Isp, BalancesByGreyWorldAfterTheBlackLevelWhenNobodyKnowsBetter) {
    FrameFormat frame = tagged;
    frame.sensor.white_balance.reset();
    const Frame scene = to_frame(lit_scene(66, 34, {0.5, 0.9, 0.6}), {"rggb10"});
    frame.width = 66;
    frame.height = 34;
    const Frame input(frame, {scene.planes()[0]});
    EXPECT_TRUE(matches(run("isp", input), finish(develop(ref::decode(input), frame.sensor)), {"rgb"}));
}

TEST(Isp, AStageCanBeDropped) {
    EXPECT_TRUE(
        agrees({"isp gamma=off white-balance.highlights=keep", tagged, {"rgb"}, [](const ref::Image& in) {
                    return develop(in, camera, false);
                }}));
}

TEST(Isp, AdjustAndSharpenRunOnlyWhenAsked) {
    EXPECT_TRUE(agrees({"isp adjust.saturation=1.3 sharpen=on", tagged, {"rgb"}, [](const ref::Image& in) {
                            return ref::sharpen(ref::adjust(finish(develop(in)), {.saturation = 1.3}));
                        }}));
}

TEST(Isp, SkipsWhatTheChainHasAlreadyDone) {
    const auto once = [](const ref::Image& in) { return finish(develop(in)); };
    for (const char* pipeline :
         {"black-level ! isp", "black-level ! white-balance highlights=clip ! demosaic ! isp", "isp ! isp"})
        EXPECT_TRUE(agrees({pipeline, tagged, {"rgb"}, once}));
}

TEST(Isp, OnlyFinishesAPictureThatIsNotInLinearLight) {
    EXPECT_TRUE(agrees({"isp", {"nv12"}, {"nv12"}, std::identity(), rounding}));
    EXPECT_TRUE(agrees({"isp sharpen.amount=0.7", {"nv12"}, {"nv12"}, [](const ref::Image& in) {
                            return ref::sharpen(in, 0.7);
                        }}));
}

TEST(Isp, ItsOwnMatrixKeepsGreyAndLiftsColour) {
    const auto centre = [](const std::string& pipeline, const std::array<double, 3>& codes) {
        const Frame mosaic =
            paint({"rggb10", 8, 8}, [&](int, int x, int y) { return codes.at(x % 2 + y % 2); });
        const ref::Codes rgb = ref::read_codes(run(pipeline, mosaic));
        return std::array{rgb[0](4, 4), rgb[1](4, 4), rgb[2](4, 4)};
    };
    // 221 of 1023 is 128 in sRGB, and 400 is 168.
    EXPECT_THAT(centre("isp white-balance.r=1", {221, 221, 221}), ElementsAre(128, 128, 128));
    EXPECT_THAT(centre("isp white-balance.r=1", {400, 221, 221}),
                ElementsAre(testing::Gt(168), testing::Le(128), testing::Le(128)));
}

TEST(Isp, WarnsOnlyWhenItDoesNotKnowTheBlackLevel) {
    EXPECT_THAT(warnings("isp"), ElementsAre(HasSubstr("black")));
    EXPECT_THAT(warnings("isp", camera), IsEmpty());
    for (const char* pipeline :
         {"isp black-level.level=0", "isp black-level=off", "black-level level=64 ! isp"})
        EXPECT_THAT(warnings(pipeline), IsEmpty()) << pipeline;
}

TEST(Isp, ItsWarningIsLoggedOnceNotForEachFrame) {
    const CapturedLog log;
    const Frame input = random_frame({"rggb10", 8, 8});
    Pipeline pipeline(context(), "isp");
    pipeline.configure(input.format());
    run_all(pipeline, {input, input, input});
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr("black")));
}

}  // namespace
}  // namespace clumen::test
