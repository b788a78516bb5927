// The whole command, on the simulated sensor and on real pictures.
#include <cmath>

#include <clumen/base/text.h>

#include "config.h"
#include "modules/io/simulated_sensor.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using IspQuality = Sandbox;

TEST_F(IspQuality, NinetyNineInAHundredOfTheSimulatedSensorsBadPixelsGo) {
    const io::InputOptions mode{"rggb10", 1280, 720};
    ASSERT_TRUE(succeeds(
        "clumen run -i sim:bad-pixels=0.001 --size 1280x720 -p 'black-level ! bad-pixel' -o mended.raw"));
    ASSERT_TRUE(succeeds("clumen run -i sim: --size 1280x720 -p black-level -o sound.raw"));
    const ref::Plane mended = ref::read_codes(read_all("mended.raw", mode).at(0))[0];
    const ref::Plane sound = ref::read_codes(read_all("sound.raw", mode).at(0))[0];
    const io::SimulatedSensor sensor(mode, io::SensorModel::parse("bad-pixels=0.001"));
    int planted = 0;
    int left = 0;
    for (int y = 0; y < sound.height; ++y) {
        for (int x = 0; x < sound.width; ++x) {
            if (!sensor.stuck_at(x, y)) continue;
            ++planted;
            left += std::abs(mended(x, y) - sound(x, y)) > 0.1 * 1023;
        }
    }
    RecordProperty("left", formatted("{} of {}", left, planted));
    EXPECT_GT(planted, 800);
    EXPECT_LE(left, planted / 100);
}

using IspOnRealData = DataSandbox;

TEST_F(IspOnRealData, NeitherLookClipsAChartsWhitePatch) {
    for (const char* look : {"pleasing", "neutral"}) {
        ASSERT_TRUE(succeeds(formatted(
            "clumen run -i data/raw/colorchecker_1920x1080_bggr12.raw --size 1920x1080 --format bggr12 "
            "-p 'isp look={} black-level.level=0' -o out.raw",
            look)));
        for (const ref::Plane& plane : ref::read_codes(read_all("out.raw", {"rgb", 1920, 1080}).at(0))) {
            const ref::Plane patch =
                ref::generate(40, 40, [&](int x, int y) { return plane(564 + x, 834 + y); });
            EXPECT_GT(std::ranges::min(patch.samples), 220) << look;
            EXPECT_LT(std::ranges::count(patch.samples, 255), 16) << look;
        }
    }
}

#ifdef HAVE_FFMPEG
/// Decibels, without a border of 10 pixels.
double psnr(const ref::Codes& a, const ref::Codes& b) {
    double sum = 0;
    for (size_t c = 0; c < 3; ++c)
        for (int y = 10; y < a[c].height - 10; ++y)
            for (int x = 10; x < a[c].width - 10; ++x) sum += std::pow(a[c](x, y) - b[c](x, y), 2);
    return 10 * std::log10(255.0 * 255 * 3 * (a[0].width - 20) * (a[0].height - 20) / sum);
}

TEST_F(IspOnRealData, TheBestDemosaicIsGoodAndBadPixelDoesItLittleHarm) {
    constexpr int pictures = 12;
    double plain = 0;
    double mended = 0;
    for (int number = 1; number <= pictures; ++number) {
        const Frame photo = read_all(formatted("data/kodak/kodim{:02}.png", number)).at(0);
        const ref::Codes truth = ref::read_codes(photo);
        const FrameFormat raw{"rggb8", photo.format().width, photo.format().height};
        write_all({"in.raw"}, {paint(raw, [&](int, int x, int y) { return truth[x % 2 + y % 2](x, y); })});
        const auto score = [&](const char* before) {
            EXPECT_TRUE(succeeds(formatted(
                "clumen run -i in.raw --size {}x{} --format rggb8 -p '{}demosaic method=best' -o out.raw",
                raw.width, raw.height, before)));
            return psnr(ref::read_codes(read_all("out.raw", {"rgb", raw.width, raw.height}).at(0)), truth);
        };
        plain += score("") / pictures;
        mended += score("bad-pixel ! ") / pictures;
    }
    RecordProperty("decibels", formatted("{:.2f} and {:.2f}", plain, mended));
    EXPECT_GT(plain, 41.4);
    EXPECT_LT(plain - mended, 0.3);
}
#endif

}  // namespace
}  // namespace clumen::test
