// The control loops, closed on the simulated sensor. With --gtest_output, the figures are test properties.
#include <clumen/base/text.h>

#include "modules/control/auto_focus.h"
#include "modules/control/metadata_keys.h"
#include "modules/io/test_scene.h"
#include "tests/cli/sandbox.h"
#include "tests/control/camera.h"
#include "tests/control/scenes.h"

namespace clumen::test {
namespace {

/// The mean green of a chart patch in the picture itself.
double patch_level(const Frame& frame, int patch) {
    const auto [x, y] = io::TestScene(640, 360).patch_center(patch);
    double sum = 0;
    for (int row = (y & ~1) - 12; row < (y & ~1) + 12; row += 2) {
        const auto* codes = reinterpret_cast<const uint16_t*>(frame.row(0, row));
        for (int column = (x | 1) - 12; column < (x | 1) + 12; column += 2) sum += codes[column];
    }
    return sum / 144 / 65535;
}

/// The frames after `start` until `error` is within `bound` for good.
int settling_time(int start, int end, double bound, const std::function<double(int)>& error) {
    int settled = start;
    for (int n = start; n < end; ++n)
        if (std::abs(error(n)) > bound) settled = n + 1;
    return settled - start;
}

TEST(ExposureLoop, FollowsFourStopsEitherWayWithinTenFramesAndDoesNotOscillate) {
    for (const auto& [from, to] : {std::pair(0, -4), {-4, 0}, {0, 4}, {4, 0}, {-1, -5}, {-5, -1}}) {
        const std::string scene = formatted("light={},light@25={}", from, to);
        Camera camera(scene);
        // What is right after the step is what was right before it, scaled.
        const double exposure = camera.exposure(24) * std::exp2(from - to);
        const double level = patch_level(camera.frame(24), 20);
        const std::function sensor_error = [&](int n) { return camera.exposure(n) / exposure - 1; };
        const std::function picture_error = [&](int n) {
            return patch_level(camera.frame(n), 20) / level - 1;
        };
        for (const auto& error : {sensor_error, picture_error}) {
            EXPECT_LE(settling_time(25, 70, 0.05, error), 10) << scene;
            for (int n = 25; n < 70; ++n)
                EXPECT_GT(error(n) * (to > from ? 1 : -1), -0.05) << scene << " overshoots at " << n;
            for (int n = 45; n < 70; ++n)
                EXPECT_NEAR(error(n), error(45), 0.02) << scene << " moves at " << n;
        }
        RecordProperty(scene,
                       formatted("sensor {} frames, picture {}", settling_time(25, 70, 0.05, sensor_error),
                                 settling_time(25, 70, 0.05, picture_error)));
    }
}

TEST(ExposureLoop, ComesBackFromABurntOutStartWithTheWhitePatchUnclipped) {
    Camera camera("light=7,bad-pixels=0.001");
    EXPECT_NEAR(camera.value(30, keys::exposure_level), 0.18, 0.01);
    EXPECT_THAT(patch_level(camera.frame(30), 18), testing::AllOf(testing::Gt(0.6), testing::Lt(0.95)));
}

TEST(ExposureLoop, EasesIntoASmallChange) {
    Camera camera("light@25=-0.5");
    const auto level = [&](int n) { return patch_level(camera.frame(n), 20); };
    for (int n = 26; n < 60; ++n) EXPECT_NEAR(level(n) / level(n - 1), 1, 0.06) << n;
    EXPECT_NEAR(level(60) / level(24), 1, 0.03);
}

TEST(ExposureLoop, CompensationAndDigitalGainGoPastWhatTheSensorGives) {
    Camera camera("light=-3");
    Camera limited("light=-3", "white-balance ! exposure compensation=-1 max-time=0.005 max-gain=2");
    EXPECT_EQ(limited.settings(20), (SensorSettings{0.005, 2}));
    EXPECT_NEAR(patch_level(limited.frame(20), 20) / patch_level(camera.frame(20), 20), 0.5, 0.02);
}

TEST(ExposureLoop, TheSensorAllowsForAFixedDigitalGain) {
    const double usual = patch_level(Camera("").frame(30), 20);
    for (const double gain : {2.0, 4.0}) {
        Camera camera("", formatted("white-balance ! exposure digital-gain={}", gain));
        for (int n = 20; n < 30; ++n) EXPECT_NEAR(patch_level(camera.frame(n), 20) / usual, 1, 0.05) << gain;
        EXPECT_EQ(camera.value(30, keys::digital_gain), gain);
    }
}

/// How far the rows of a frame differ in brightness from those of the next, as a root mean square.
double banding(Camera& camera, int number) {
    const ref::Plane first = ref::read_codes(camera.frame(number)).at(0);
    const ref::Plane second = ref::read_codes(camera.frame(number + 1)).at(0);
    double sum = 0;
    for (int y = 0; y < 360; y += 4) {
        std::array<double, 2> rows{};
        for (int i = 0; i < 4 * 640; ++i) {
            rows[0] += first(i % 640, y + i / 640);
            rows[1] += second(i % 640, y + i / 640);
        }
        sum += std::pow(rows[0] / rows[1] - 1, 2);
    }
    return std::sqrt(sum / 90);
}

TEST(ExposureLoop, CancelsFlicker) {
    // At 30 frames a second, the bands of 60 Hz stand still, where two frames cannot show them.
    for (const int mains : {50, 60}) {
        const std::string scene = formatted("light=-1.5,flicker={}", mains);
        const Rational rate{mains == 50 ? 30 : 25, 1};
        Camera banded(scene, "white-balance ! exposure", rate);
        Camera clean(scene, formatted("white-balance ! exposure flicker={}", mains), rate);
        EXPECT_GT(banding(banded, 25), 0.02) << mains;
        EXPECT_LT(banding(clean, 25), 0.003) << mains;
        EXPECT_NEAR(clean.value(25, keys::exposure_level), 0.18, 0.005);
        RecordProperty(scene, formatted("{:.4f} to {:.4f}", banding(banded, 25), banding(clean, 25)));
    }
}

TEST(WhiteBalanceLoop, SettlesSmoothlyBetweenTungstenAndDaylight) {
    for (const auto& [from, to] : {std::pair(2800, 6500), {6500, 2800}}) {
        Camera camera(formatted("temperature={},temperature@20={}", from, to));
        const auto cast = [&](int n, double kelvin) {
            return colour_cast(camera.frame(n).metadata.at(keys::white_balance_gains),
                               io::SensorModel().white_at(kelvin));
        };
        const std::function error = [&, kelvin = to](int n) { return cast(n, kelvin); };
        EXPECT_LT(cast(0, from), 1.5);
        EXPECT_LE(settling_time(20, 70, 2, error), 30);
        for (int n = 21; n < 70; ++n)
            EXPECT_THAT(error(n - 1) - error(n), testing::AllOf(testing::Gt(-0.05), testing::Lt(4)));
        EXPECT_NEAR(camera.value(69, keys::temperature), to, 1000);
        RecordProperty(
            formatted("to {}", to),
            formatted("{:.1f} degrees; 2 in {} frames; {:.2f} and {:.0f} K at the end", error(20),
                      settling_time(20, 70, 2, error), error(69), camera.value(69, keys::temperature)));
    }
}

constexpr auto focused = static_cast<double>(FocusState::Focused);

TEST(FocusLoop, FindsThePeakAndAgainWhenTheSubjectMoves) {
    for (const auto& [first, second, light] :
         {std::array{0.62, 0.2, 0.0}, {0.0, 1.0, 0.0}, {0.9, 0.75, -5.0}}) {
        const std::string scene = formatted("focus={},focus@60={},light={}", first, second, light);
        Camera camera(scene);
        for (const auto& [start, subject] : {std::pair(0, first), {60, second}}) {
            const std::function error = [&, peak = subject](int n) { return camera.lens(n) - peak; };
            EXPECT_LE(settling_time(start, start + 60, 0.01, error), 50) << scene;
            EXPECT_EQ(camera.value(start + 59, keys::focus_state), focused) << scene;
            RecordProperty(formatted("{} from {}", scene, start),
                           formatted("{} frames, {:.4f} off", settling_time(start, start + 60, 0.01, error),
                                     error(start + 59)));
        }
    }
}

TEST(FocusLoop, StaysPutWhenOnlyTheLightChangesOrWhenAskedOnce) {
    Camera relit("focus=0.4,light@55=-1.5");
    Camera once("focus=0.4,focus@55=0.8", "white-balance ! exposure ! focus mode=once");
    for (Camera* camera : {&relit, &once})
        for (int n = 50; n < 85; ++n) EXPECT_NEAR(camera->lens(n), 0.4, 0.01) << n;
}

TEST(ControlLoops, LockAndGoManualAndBackWithNoNewPlan) {
    Camera camera("focus=0.3,light@50=-1,temperature@50=3000,focus@50=0.6");
    const auto set_modes = [&](const char* mode) {
        for (const char* handler : {"white-balance", "exposure", "focus"})
            camera.pipeline.set(handler, "mode", mode);
    };
    const auto plans = [&] {
        unsigned version = 0;
        for (const PipelineLink& link : camera.pipeline.links()) version += link.handler->structure_version();
        return version;
    };
    const unsigned before = plans();
    camera.frame(49);
    set_modes("locked");
    EXPECT_EQ(camera.settings(65), camera.settings(53));
    for (const char* key : {keys::white_balance_gains, keys::digital_gain})
        EXPECT_EQ(camera.value(65, key), camera.value(53, key)) << key;

    set_modes("manual");
    camera.pipeline.set({{"white-balance", "r", 1.5},
                         {"exposure", "time", 0.002},
                         {"exposure", "gain", 3.0},
                         {"focus", "position", 1.0}});
    EXPECT_NEAR(camera.exposure(69), 0.006, 1e-9);
    EXPECT_EQ(camera.lens(69), 1);
    EXPECT_EQ(camera.value(69, keys::white_balance_gains), 1.5);
    EXPECT_EQ(camera.value(69, keys::digital_gain), 1);

    set_modes("auto");
    camera.pipeline.set({{"exposure", "time", "auto"}, {"exposure", "gain", "auto"}});
    EXPECT_NEAR(camera.lens(130), 0.6, 0.01);
    EXPECT_NEAR(camera.value(130, keys::exposure_level), 0.18, 0.005);
    EXPECT_NEAR(camera.value(130, keys::temperature), 3000, 500);
    EXPECT_EQ(plans(), before);
}

TEST(ControlLoops, ASettledCameraStaysSoThroughANewPlanAndAFlush) {
    for (const std::string mode : {"auto", "once"}) {
        Camera camera("focus=0.6,light=-2,temperature=3500", "white-balance ! exposure ! focus mode=" + mode);
        const auto stays_until = [&](int end) {
            for (int n = end - 15; n < end; ++n) {
                EXPECT_EQ(camera.lens(n), camera.lens(59)) << mode << n;
                EXPECT_EQ(camera.value(n, keys::focus_state), focused) << mode << n;
                for (const char* key : {keys::white_balance_gains, keys::exposure_level})
                    EXPECT_NEAR(camera.value(n, key) / camera.value(59, key), 1, 0.02) << key << n;
            }
        };
        camera.frame(59);
        camera.pipeline.set("focus", "algorithm-options", "any change that is not live");
        stays_until(75);
        camera.pipeline.flush();
        stays_until(90);
    }
}

using ControlCommand = Sandbox;

TEST_F(ControlCommand, ClosesTheLoopsFrameForFrameAsTheLibraryDoes) {
    const std::string scene = "light=2,light@12=-2,focus=0.5";
    ASSERT_TRUE(succeeds("clumen run -i sim:" + scene +
                         " --size 640x360 --frames 30 --out-format rggb16 -o out.raw "
                         "-p 'black-level ! white-balance ! exposure ! focus'"));
    Camera camera(scene);
    camera.frame(29);
    EXPECT_TRUE(
        same_frames(read_all("out.raw", {"rggb16", 640, 360}), {camera.frames.begin(), camera.frames.end()}));
}

}  // namespace
}  // namespace clumen::test
