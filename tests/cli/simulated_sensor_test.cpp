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

TEST_F(Sensor, NoiseGrowsAsTheRootOfTheLight) {
    const auto frames = read_all("sim:", {"rggb16", 640, 360}, {.frames = 2});
    const ref::Plane first = ref::read_codes(frames.at(0)).at(0);
    const ref::Plane second = ref::read_codes(frames.at(1)).at(0);
    const io::SensorModel model;
    const double electrons_per_code = model.full_well / (65535 - 4096);
    for (const int patch : {18, 23}) {
        const auto [x, y] = io::TestScene(640, 360).patch_center(patch);
        double mean = 0;
        double variance = 0;
        for (int i = 0; i < 900; ++i) {
            const int u = x - 15 + i % 30;
            const int v = y - 15 + i / 30;
            mean += (first(u, v) - 4096) * electrons_per_code / 900;
            variance += std::pow((first(u, v) - second(u, v)) * electrons_per_code, 2) / 2 / 900;
        }
        EXPECT_NEAR(variance / (mean + model.read_noise * model.read_noise), 1, 0.15) << patch;
    }
}

TEST_F(Sensor, TheCommandDevelopsItIntoTheChartsColors) {
    ASSERT_TRUE(succeeds("clumen run -i sim: --size 640x360 -o out.raw"));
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
