#include "modules/io/simulated_sensor.h"

#include <cmath>

#include "modules/io/test_scene.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using Sensor = Sandbox;

TEST_F(Sensor, GivesOneFrameUnlessAskedAndTheSameEachTime) {
    const io::InputOptions mode{"grbg12", 33, 19};
    const auto three = read_all("sim:", mode, {.frames = 3});
    EXPECT_TRUE(same_frames(read_all("sim:", mode), {three.at(0)}));
    EXPECT_TRUE(same_frames(read_all("sim:", mode, {2}), {three.at(2)}));
    EXPECT_FALSE(same_frames({three.at(0)}, {three.at(1)}));
    EXPECT_FALSE(
        same_frames({io::SimulatedSensor(mode, {.seed = 2}).read().value_or(Frame())}, {three.at(0)}));
}

TEST_F(Sensor, PackedModesHoldTheSameSamples) {
    for (const int bits : {10, 12, 14}) {
        const Frame plain = read_all("sim:", {PixelFormat::bayer(BayerOrder::Bggr, bits), 33, 19}).at(0);
        const Frame packed =
            read_all("sim:", {PixelFormat::bayer(BayerOrder::Bggr, bits, true), 33, 19, 96}).at(0);
        EXPECT_EQ(ref::difference(packed, ref::read_codes(plain)).worst, 0) << bits;
    }
}

/// The mean and the variance of a chart patch in two 16-bit frames, in electrons at a gain of 1.
std::pair<double, double> patch_electrons(const Frame& one, const Frame& other, int patch) {
    const ref::Plane first = ref::read_codes(one).at(0);
    const ref::Plane second = ref::read_codes(other).at(0);
    const double electrons_per_code = io::SensorModel().full_well / (65535 - 4096);
    const auto [x, y] = io::TestScene(640, 360).patch_center(patch);
    double mean = 0;
    double variance = 0;
    for (int i = 0; i < 900; ++i) {
        const int u = x - 15 + i % 30;
        const int v = y - 15 + i / 30;
        mean += (first(u, v) - 4096) * electrons_per_code / 900;
        variance += std::pow((first(u, v) - second(u, v)) * electrons_per_code, 2) / 2 / 900;
    }
    return {mean, variance};
}

TEST_F(Sensor, NoiseGrowsAsTheRootOfTheLight) {
    const auto frames = read_all("sim:", {"rggb16", 640, 360}, {.frames = 2});
    for (const int patch : {18, 23}) {
        const auto [mean, variance] = patch_electrons(frames.at(0), frames.at(1), patch);
        EXPECT_NEAR(variance / (mean + std::pow(io::SensorModel().read_noise, 2)), 1, 0.15) << patch;
    }
}

TEST_F(Sensor, TimeAndGainLandTogetherOnTheThirdFrameAndScaleTheLightAndTheNoise) {
    io::SimulatedSensor sensor({"rggb16", 640, 360}, io::SensorModel::parse("light=-1"));
    std::vector<Frame> frames{sensor.read().value_or(Frame())};
    frames[0].capture.control->request({0.0025, 8});
    while (frames.size() < 5) frames.push_back(sensor.read().value_or(Frame()));
    EXPECT_EQ(frames[2].capture.settings, (SensorSettings{0.01, 1}));
    EXPECT_EQ(frames[3].capture.settings, (SensorSettings{0.0025, 8}));
    const auto [mean, variance] = patch_electrons(frames[1], frames[2], 19);
    const auto [gained_mean, gained_variance] = patch_electrons(frames[3], frames[4], 19);
    EXPECT_NEAR(gained_mean / mean, 2, 0.01);
    EXPECT_NEAR(gained_variance / variance, 16, 3);
}

TEST_F(Sensor, PlantsBadPixelsWhereItSays) {
    io::SimulatedSensor sensor({"rggb10", 320, 180}, io::SensorModel::parse("bad-pixels=0.01"));
    const ref::Plane codes = ref::read_codes(sensor.read().value_or(Frame())).at(0);
    int planted = 0;
    for (int i = 0; i < 320 * 180; ++i) {
        const auto hot = sensor.stuck_at(i % 320, i / 320);
        if (!hot) continue;
        EXPECT_EQ(codes.samples[i], *hot ? 1023 : 64);
        ++planted;
    }
    EXPECT_NEAR(planted, 576, 80);
}

TEST_F(Sensor, RefusesWrongOptions) {
    EXPECT_TRUE(refuses("clumen run -i sim:ligth=1 -o a.raw", 2, {"'ligth'", "'light'?"}));
    EXPECT_TRUE(refuses("clumen run -i sim:light -o a.raw", 2, {"KEY=VALUE"}));
    EXPECT_TRUE(refuses("clumen run -i sim:focus=2 -o a.raw", 2, {"0 to 1", "'2'"}));
    EXPECT_TRUE(refuses("clumen run -i sim:light@1.5=1 -o a.raw", 2, {"frame", "whole"}));
    EXPECT_TRUE(refuses("clumen run -i sim:flicker@3=50 -o a.raw", 2, {"only light"}));
}

TEST_F(Sensor, TheCommandDevelopsItIntoTheChartsColors) {
    ASSERT_TRUE(
        succeeds("clumen run -i sim: --size 640x360 -o out.raw "
                 "-p 'black-level ! white-balance r=1.9 b=1.638 ! demosaic ! color-matrix ! gamma'"));
    const ref::Codes picture = ref::read_codes(read_all("out.raw", {"rgb", 640, 360}).at(0));
    for (int patch = 0; patch < io::TestScene::patch_count; ++patch) {
        const auto [x, y] = io::TestScene(640, 360).patch_center(patch);
        for (int channel = 0; channel < 3; ++channel) {
            double mean = 0;
            for (int i = 0; i < 400; ++i) mean += picture[channel](x - 10 + i % 20, y - 10 + i / 20) / 400;
            // The scene is exposed so that white gives green's part of the full well.
            const double light = io::TestScene::patch_color(patch)[channel] * io::SensorModel().illuminant[1];
            EXPECT_NEAR(mean, 255 * (1.055 * std::pow(light, 1 / 2.4) - 0.055), 3) << patch << ' ' << channel;
        }
    }
}

}  // namespace
}  // namespace clumen::test
