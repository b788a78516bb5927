#include "modules/control/delayed_controls.h"

#include <random>
#include <span>
#include <vector>

#include <gtest/gtest.h>

namespace clumen {
namespace {

constexpr SensorSettings start{0.01, 1, 0};

/// As a sensor would, to the frames from the present one on.
void take(const SensorSettings& written, SensorDelays delays, std::span<SensorSettings> frames) {
    for (int later = 0; later < std::ssize(frames); ++later) {
        if (written.exposure && later >= delays.exposure) frames[later].exposure = written.exposure;
        if (written.gain && later >= delays.gain) frames[later].gain = written.gain;
    }
}

TEST(DelayedControls, HoldsGainBackToLandWithExposure) {
    DelayedControls controls(start, {.exposure = 2, .gain = 1, .focus = 0});
    controls.request({.exposure = 0.02, .gain = 3});
    controls.request({.gain = 4, .focus = 0.5});
    std::vector<SensorSettings> writes;
    for (int frame = 10; frame < 15; ++frame)
        controls.begin_frame(frame, [&](const SensorSettings& due) { return writes.emplace_back(due); });
    EXPECT_EQ(writes, (std::vector<SensorSettings>{{.exposure = 0.02}, {.gain = 4}, {.focus = 0.5}}));
    EXPECT_EQ(controls.settings_of(11), start);
    EXPECT_EQ(controls.settings_of(12), (SensorSettings{0.02, 4, 0.5}));
}

TEST(DelayedControls, TellsOfAWriteThatAMissedFrameMadeLate) {
    DelayedControls controls(start);
    controls.request({.exposure = 0.02, .gain = 4});
    controls.begin_frame(0);
    controls.begin_frame(3);
    EXPECT_EQ(controls.settings_of(3), (SensorSettings{0.02, 1, 0}));
    EXPECT_EQ(controls.settings_of(4), (SensorSettings{0.02, 4, 0}));
}

TEST(DelayedControls, RemembersWhatTheSensorTookAndNotWhatWasAsked) {
    DelayedControls controls(start, {1, 1, 1});
    controls.request({.exposure = 0.0234, .gain = 4});
    controls.begin_frame(0, [](const SensorSettings&) { return SensorSettings{.exposure = 0.023}; });
    EXPECT_EQ(controls.settings_of(1), (SensorSettings{0.023, 1, 0}));
}

TEST(DelayedControls, AgreesWithASensorWhateverTheDelaysAndMisses) {
    constexpr int frames = 300;
    std::mt19937 random(1);
    for (int trial = 0; trial < 32; ++trial) {
        const SensorDelays delays{trial % 4, trial / 4 % 4, 0};
        const bool misses = trial >= 16;
        DelayedControls controls(start, delays);
        std::vector<SensorSettings> truth(frames + 4, start);
        for (int frame = 0; frame < frames; ++frame) {
            if (random() % 2) controls.request({.exposure = 0.01 * (frame + 2), .gain = frame + 2});
            if (misses && random() % 4 == 0) continue;
            controls.begin_frame(frame, [&](const SensorSettings& due) {
                take(due, delays, std::span(truth).subspan(frame));
                return due;
            });
            for (const int64_t past : {int64_t{frame}, std::max<int64_t>(frame - DelayedControls::memory, 0)})
                ASSERT_EQ(controls.settings_of(past), truth[past]) << "trial " << trial << ", frame " << past;
            ASSERT_TRUE(misses || truth[frame].exposure == 0.01 * *truth[frame].gain) << "trial " << trial;
        }
        EXPECT_GT(truth.back().gain, frames - 20);
    }
}

}  // namespace
}  // namespace clumen
