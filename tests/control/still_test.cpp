// The control handlers on frames that have no camera behind them.
#include <fstream>

#include <clumen/base/text.h>

#include "modules/control/metadata_keys.h"
#include "tests/control/scenes.h"
#include "tests/support/folders.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

constexpr ref::Triple tungsten{0.8, 0.95, 0.35};
constexpr ref::Triple daylight{0.45, 0.95, 0.65};
constexpr ref::Triple dim{0.2, 0.2, 0.2};

const Scene chart_on_grey = inset(grey(0.15), chart, 0.25, 0.25, 0.5, 0.5);

std::vector<double> gains_for(const Frame& frame, const std::string& parameters = "") {
    return run("white-balance " + parameters, frame).metadata.at(keys::white_balance_gains);
}

double gain_for(const Frame& frame, const std::string& parameters = "") {
    return run("exposure " + parameters, frame).metadata.at(keys::digital_gain).at(0);
}

class TuningFile {
public:
    explicit TuningFile(std::string_view keys) {
        std::ofstream(path_) << R"({"format": "clumen-tuning", "version": 1, )" << keys << '}';
    }
    std::string parameter() const { return " tuning=" + path_.string(); }

private:
    TemporaryFolder folder_;
    std::filesystem::path path_ = folder_.path() / "tuning.json";
};

constexpr const char* curve = R"("white_balance": [{"temperature": 3000, "red": 1.1875, "blue": 2.7143},
                                                   {"temperature": 6000, "red": 2.1111, "blue": 1.4615}])";

TEST(AutoWhiteBalance, IsNotFooledByAWallThatFillsThreeQuartersOfThePicture) {
    for (const ref::Triple& light :
         {tungsten, daylight, ref::Triple{0.28, 0.95, 0.6}, ref::Triple{0.9, 0.9, 0.9}})
        for (const ref::Triple& wall :
             {ref::Triple{0.5, 0.1, 0.08}, {0.15, 0.35, 0.1}, {0.2, 0.35, 0.7}, {0.6, 0.45, 0.3}})
            EXPECT_LT(colour_cast(gains_for(photograph(inset(plain(wall), chart, 0.2, 0.3, 0.5, 0.5), light)),
                                  light),
                      1)
                << testing::PrintToString(light) << testing::PrintToString(wall);
}

TEST(AutoWhiteBalance, LeavesOutWhatIsSaturated) {
    EXPECT_LT(
        colour_cast(gains_for(photograph(inset(grey(1.5), chart, 0.2, 0.3, 0.5, 0.5), daylight)), daylight),
        1);
}

TEST(AutoWhiteBalance, KeepsToATuningsCurveAndTellsTheTemperature) {
    const TuningFile tuning(curve);
    const Frame warm = run("white-balance" + tuning.parameter(), photograph(chart_on_grey, tungsten));
    EXPECT_LT(colour_cast(warm.metadata.at(keys::white_balance_gains), tungsten), 0.5);
    EXPECT_NEAR(warm.metadata.at(keys::temperature)[0], 3000, 50);

    // With nothing but a lawn to see, only the curve can tell that it is green.
    const Frame lawn = photograph(plain({0.15, 0.3, 0.15}), daylight);
    EXPECT_GT(colour_cast(gains_for(lawn), daylight), 15);
    EXPECT_LT(colour_cast(gains_for(lawn, tuning.parameter()), daylight), 3);
    EXPECT_LT(colour_cast(gains_for(lawn, "temperature=3000" + tuning.parameter()), tungsten), 0.01);
}

TEST(AutoWhiteBalance, OneKnotFixesTheGainsAndBeatsTheInputsOwn) {
    const TuningFile tuning(R"("white_balance": [{"temperature": 4200, "red": 1.25, "blue": 2}])");
    const FrameFormat tagged{
        .pixels = "rggb12", .width = 8, .height = 8, .sensor = {.white_balance = {{3, 1, 3}}}};
    const Frame result = run("white-balance" + tuning.parameter(), random_frame(tagged));
    EXPECT_THAT(result.metadata.at(keys::white_balance_gains),
                testing::Pointwise(testing::DoubleNear(1e-9), {1.25, 1.0, 2.0}));
    EXPECT_EQ(result.metadata.at(keys::temperature)[0], 4200);
}

TEST(AutoWhiteBalance, MeasuresThroughTheTuningsShading) {
    const TuningFile tuning(R"("shading_radial": {"red": [1, 0], "green": [0, 0], "blue": [0, 0]})");
    const Scene tinted = [](double x, double y) {
        const double r2 =
            (std::pow((2 * x - 1) * 512, 2) + std::pow((2 * y - 1) * 192, 2)) / (512 * 512 + 192 * 192);
        return std::abs(x - 0.5) < 0.25 ? ref::Triple{} : ref::Triple{0.5 / (1 + r2), 0.5, 0.5};
    };
    EXPECT_GT(colour_cast(gains_for(photograph(tinted, daylight)), daylight), 5);
    EXPECT_LT(colour_cast(gains_for(photograph(tinted, daylight), tuning.parameter()), daylight), 0.3);
}

TEST(AutoExposure, BringsAPlainSceneToMiddleGrey) {
    const Frame input = photograph(grey(0.25), dim);
    const Frame result = run("exposure", input);
    EXPECT_NEAR(ref::decode(result).planes[0](100, 100), 0.18, 0.002);
    EXPECT_NEAR(result.metadata.at(keys::exposure_level)[0], 0.18, 1e-6);
    EXPECT_NEAR(gain_for(input, "compensation=-1.5"), 3.6 * std::exp2(-1.5), 0.01);
    EXPECT_EQ(gain_for(input, "max-digital-gain=2"), 2);
    EXPECT_EQ(gain_for(input, "mode=manual"), 1);
    EXPECT_EQ(gain_for(photograph(grey(0), dim)), 8);
    Frame misreported = input;
    misreported.capture.settings = {0, 0};
    EXPECT_NEAR(gain_for(misreported), 3.6, 0.01);
}

TEST(AutoExposure, DarkensAFileOnlyWhenAsked) {
    const Frame bright = photograph(grey(3), dim);
    EXPECT_EQ(gain_for(bright), 1);
    EXPECT_EQ(gain_for(bright, "compensation=-1"), 0.5);
}

TEST(AutoExposure, MultipliesAnyPictureInLinearLight) {
    const auto halved = [](const ref::Image& in) {
        return ref::map_samples(in, [](double value, int, int, int) { return value / 2; });
    };
    EXPECT_TRUE(agrees({"exposure mode=manual digital-gain=0.5", {"rggb10"}, {"rggb10"}, halved, rounding}));
    // sRGB's 60 is 0.045, and 118 is middle grey.
    EXPECT_NEAR(ref::read_codes(run("exposure", flat_frame({"rgb", 35, 21}, {60, 60, 60})))[1](3, 3), 118, 1);
}

TEST(AutoExposure, MeteringChoosesWhatCounts) {
    const Frame backlit = photograph(inset(grey(0.8), grey(0.2), 0.25, 0.25, 0.5, 0.5), dim);
    const double average = gain_for(backlit, "protect-highlights=off metering=average");
    EXPECT_NEAR(average, 0.18 / std::pow(0.75 * 0.4 + 0.25 * 0.2, 2), 0.01);
    EXPECT_GT(gain_for(backlit, "protect-highlights=off metering=center"), 1.1 * average);
    EXPECT_NEAR(gain_for(backlit, "protect-highlights=off metering=spot"), 4.5, 0.02);
    EXPECT_NEAR(gain_for(backlit, "protect-highlights=off region=1,1,0,0"), 1.125, 0.01);
}

TEST(AutoExposure, KeepsAWhitePatchFromClippingWithOrWithoutALamp) {
    for (const double size : {0.25, 0.4, 0.7}) {
        const Scene scene = inset(grey(0.03), chart, 0.25, 0.25, size, size);
        const Frame frame = photograph(scene, dim);
        EXPECT_THAT(gain_for(frame) * 0.9 * 0.2, testing::AllOf(testing::Gt(0.75), testing::Lt(0.98)))
            << size;
        EXPECT_GT(gain_for(frame, "protect-highlights=off") * 0.9 * 0.2, 1);
        const Frame with_lamp = photograph(inset(scene, grey(50), 0.05, 0.1, 0.03, 0.04), dim);
        EXPECT_LT(gain_for(with_lamp) * 0.9 * 0.2, 0.98) << size;
    }
}

TEST(AutoExposure, LetsLampsGlintsAndTheSkyClip) {
    const Scene room = grey(0.2);
    const Scene lamp = inset(inset(room, grey(1.5), 0.69, 0.19, 0.08, 0.1), grey(50), 0.7, 0.2, 0.06, 0.08);
    EXPECT_GT(gain_for(photograph(lamp, dim)), 4);
    EXPECT_GT(gain_for(photograph(inset(room, grey(4), 0.7, 0.2, 0.05, 0.05), dim)), 4);
    EXPECT_GT(gain_for(photograph(inset(room, grey(4), 0, 0, 1, 0.125), dim)), 2.5);
}

TEST(Control, FindsTheSameGainsAtAnyDepth) {
    const auto found = [](const char* pixels) {
        return run("white-balance ! exposure", photograph(chart_on_grey, {0.15, 0.3, 0.2}, pixels)).metadata;
    };
    const Metadata deepest = found("rggb12");
    for (const char* pixels : {"rggb8", "rggb10"}) {
        const Metadata other = found(pixels);
        EXPECT_THAT(other.at(keys::white_balance_gains),
                    testing::Pointwise(testing::DoubleNear(0.01), deepest.at(keys::white_balance_gains)));
        EXPECT_NEAR(other.at(keys::digital_gain)[0] / deepest.at(keys::digital_gain)[0], 1, 0.01) << pixels;
    }
}

TEST(Control, BalancesAndExposesARealChartShotThreeStopsTooDark) {
    std::ifstream file(data_folder / "raw/colorchecker_1920x1080_bggr12.raw", std::ios::binary);
    if (!file) GTEST_SKIP() << "there is no " << data_folder;
    std::vector<uint16_t> codes(size_t{1920} * 1080);
    file.read(reinterpret_cast<char*>(codes.data()), std::ssize(codes) * 2);
    // Without its first row and column, it is RGGB.
    const auto code = [&](int, int x, int y) { return codes[(y + 1) * 1920 + x + 1] / 8; };
    const ref::Plane picture =
        ref::decode(run("white-balance ! exposure", paint({"rggb12", 1918, 1078}, code))).planes[0];
    const auto patch = [&](int left, int top) {
        ref::Triple mean{};
        for (int i = 0; i < 1600; ++i) mean[i % 2 + i / 40 % 2] += picture(left + i % 40, top + i / 40) / 400;
        return ref::Triple{mean[0], mean[1] / 2, mean[2]};
    };
    EXPECT_LT(colour_cast({1, 1, 1}, patch(836, 840)), 1);
    EXPECT_THAT(patch(564, 834), testing::Each(testing::AllOf(testing::Gt(0.35), testing::Lt(0.95))));
}

TEST(Control, CanMeasureAfterAStageThatReadsATable) {
    const TuningFile tuning(R"("shading_grid": {"columns": 2, "rows": 2, "tables": [
        {"temperature": 5000, "red": [2, 2, 2, 2], "green": [1, 1, 1, 1], "blue": [1, 1, 1, 1]}]})");
    const Frame result = run(formatted("lens-shading{0} ! white-balance{0}", tuning.parameter()),
                             photograph(chart_on_grey, daylight));
    EXPECT_LT(colour_cast(result.metadata.at(keys::white_balance_gains), {0.9, 0.95, 0.65}), 0.5);
}

TEST(Control, TheThreeShareOneKernelAndNeedNoneByHand) {
    const auto kernels = [](const std::string& description) {
        return kernel_sources(Pipeline(context(), description).explain({{"rggb10", 1920, 1080}}));
    };
    const auto shared = kernels("black-level ! white-balance ! exposure ! focus ! demosaic");
    ASSERT_EQ(shared.size(), 2);
    EXPECT_EQ(kernels("black-level ! white-balance r=2 ! exposure ! focus ! demosaic"), shared);
    EXPECT_EQ(kernels("white-balance r=2 ! exposure mode=manual ! focus position=0").size(), 1);
    EXPECT_THAT(kernels("white-balance ! crop width=100 ! exposure"),
                testing::Contains(testing::HasSubstr("store_survey")).Times(2));
}

TEST(Control, MeasuresSharpnessWithNoLensOnlyWhenAsked) {
    const Frame sharp = photograph(chart_on_grey, dim);
    EXPECT_THAT(run("focus", sharp).metadata, testing::IsEmpty());
    const Frame result = run("focus measure=on", sharp);
    EXPECT_TRUE(same_pixels(result, sharp));
    const Frame soft = photograph([](double x, double) { return ref::Triple{x, x, x}; }, dim);
    EXPECT_GT(result.metadata.at(keys::sharpness)[0],
              10 * run("focus measure=on", soft).metadata.at(keys::sharpness)[0]);
}

TEST(Control, LagsTwoFramesWhateverTheQueueDepthAndStartsEachStreamAfresh) {
    std::vector<Frame> inputs(4, photograph(chart_on_grey, {0.4, 0.5, 0.2}));
    inputs.resize(9, photograph(chart_on_grey, {0.08, 0.15, 0.1}));
    std::vector<Frame> first;
    for (const int depth : {1, 2, 8}) {
        Pipeline pipeline(context(), "white-balance ! exposure", {.frames_in_flight = depth});
        pipeline.configure(inputs[0].format());
        for (int stream = 0; stream < 2; ++stream) {
            const auto results = run_all(pipeline, inputs);
            if (first.empty()) first = results;
            for (int n = 0; n < 9; ++n)
                EXPECT_EQ(results.at(n).metadata, first[n].metadata) << depth << ' ' << n;
        }
    }
    for (const char* key : {keys::white_balance_gains, keys::digital_gain}) {
        EXPECT_NEAR(first[5].metadata.at(key)[0], first[0].metadata.at(key)[0], 1e-6) << key;
        EXPECT_GT(first[6].metadata.at(key)[0], 1.1 * first[0].metadata.at(key)[0]) << key;
    }
}

TEST(Control, ALockOutlastsANewPlanAFlushAndAnExplanationButNotItsMode) {
    const Frame first = photograph(chart_on_grey, {0.15, 0.3, 0.2});
    const Frame later = photograph(chart_on_grey, {0.2, 0.15, 0.06});
    for (const char* start : {"locked", "auto"}) {
        Pipeline pipeline(context(), formatted("white-balance mode={0} ! exposure mode={0}", start));
        const auto set_modes = [&](const char* mode) {
            pipeline.set({{"white-balance", "mode", mode}, {"exposure", "mode", mode}});
        };
        const auto after = [&](const Frame& frame) {
            pipeline.push(frame);
            Metadata found = pipeline.pull().value_or(Frame()).metadata;
            found.erase(keys::exposure_level);
            return found;
        };
        pipeline.configure(first.format());
        const Metadata held = after(first);
        set_modes("locked");
        pipeline.set("exposure", "algorithm-options", "any change that is not live");
        EXPECT_EQ(after(later), held) << start;
        pipeline.explain({{"rggb8", 64, 64}});
        EXPECT_EQ(after(later), held) << start;
        pipeline.flush();
        EXPECT_EQ(after(later), held) << start;

        set_modes("auto");
        const Metadata fresh = run("white-balance ! exposure", later).metadata;
        EXPECT_NE(fresh.at(keys::digital_gain), held.at(keys::digital_gain));
        pipeline.flush();
        EXPECT_EQ(run_all(pipeline, {later}).at(0).metadata, fresh) << start;
    }
}

TEST(Control, SaysOnceThatThereIsNoCameraToSet) {
    const Frame input = photograph(chart_on_grey, dim);
    for (const char* chain : {"exposure time=0.01", "exposure gain=2", "focus position=0.5"}) {
        const CapturedLog log;
        Pipeline pipeline(context(), chain);
        pipeline.configure(input.format());
        for (int stream = 0; stream < 2; ++stream) run_all(pipeline, {input, input});
        EXPECT_THAT(log.messages(LogLevel::Warning), testing::ElementsAre(testing::HasSubstr("come with no")))
            << chain;
    }
}

TEST(Control, IspExposesAndMeasuresAMonoSensor) {
    const FrameFormat mono{
        .pixels = "gray16", .width = 64, .height = 48, .color = {.transfer = {Transfer::Linear}}};
    const Frame input = paint(mono, [](int, int x, int) { return x < 32 ? 0.04 * 65535 : 0.09 * 65535; });
    const Frame result =
        run("isp black-level.level=0 gamma=off exposure.metering=average focus.measure=on", input);
    EXPECT_EQ(result.format().pixels, mono.pixels);
    // The metered level is the square of the mean of 0.2 and 0.3.
    EXPECT_NEAR(ref::read_codes(result).at(0)(8, 8) / 65535, 0.04 * 0.18 / 0.0625, 0.001);
    EXPECT_GT(result.metadata.at(keys::sharpness)[0], 0);
}

TEST(Control, APlanThatBeganByHandCanTurnAutomatic) {
    const Frame input = photograph(chart_on_grey, {0.15, 0.3, 0.2});
    Pipeline pipeline(context(), "white-balance r=1 ! exposure mode=manual");
    pipeline.configure(input.format());
    pipeline.push(input);
    pipeline.set("white-balance", "mode", "auto");
    pipeline.set("exposure", "mode", "auto");
    const auto results = run_all(pipeline, {input});
    EXPECT_TRUE(same_pixels(results.at(0), input));
    EXPECT_EQ(results.at(1).metadata, run("white-balance ! exposure", input).metadata);
}

}  // namespace
}  // namespace clumen::test
