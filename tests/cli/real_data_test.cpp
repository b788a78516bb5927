// Files from real cameras, which are not part of the source tree.
#include <clumen/base/text.h>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

class RealData : public DataSandbox {
protected:
    /// The mean R, G and B around a pixel of out.raw.
    static std::array<double, 3> color_at(int width, int height, int x, int y) {
        const Frame picture = read_all("out.raw", {"rgb", width, height}).at(0);
        std::array<double, 3> mean{};
        for (int row = y; row < y + 10; ++row)
            for (int i = 0; i < 3 * 10; ++i) mean[i % 3] += picture.row(0, row)[3 * x + i] / 100.0;
        return mean;
    }
};

TEST_F(RealData, AChartComesOutInItsColors) {
    const Outcome outcome = shell(
        "clumen run -i data/raw/colorchecker_1920x1080_bggr12.raw --size 1920x1080 --format bggr12 -o "
        "out.raw");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("black level"));
    const auto skin = color_at(1920, 1080, 574, 442);
    EXPECT_GT(skin[0], 1.1 * skin[2]);
    const auto white = color_at(1920, 1080, 584, 854);
    EXPECT_NEAR(white[0] / white[1], 1, 0.1);
    EXPECT_NEAR(white[2] / white[1], 1, 0.1);
}

TEST_F(RealData, PackedRawHasItsKnownSamples) {
    ASSERT_TRUE(
        succeeds("clumen run -i data/raw/imx219_1920x1080_bggr10_csi2p.raw --size 1920x1080 --format "
                 "SBGGR10_CSI2P -p '' -o out.raw"));
    const ref::Plane mosaic = ref::read_codes(read_all("out.raw", {"bggr10", 1920, 1080}).at(0)).at(0);
    EXPECT_EQ(std::ranges::min(mosaic.samples), 48);
    EXPECT_EQ(std::ranges::max(mosaic.samples), 695);
}

TEST_F(RealData, Y4mPassesUnchanged) {
    for (const std::string name : {"data/y4m/yuv420p8_640x360.y4m", "data/y4m/yuv420p10_640x360.y4m"}) {
        ASSERT_TRUE(succeeds("clumen run -o out.y4m -i " + name));
        EXPECT_TRUE(same_frames(read_all("out.y4m"), read_all(name))) << name;
    }
}

#ifdef HAVE_LIBRAW
TEST_F(RealData, ADngBringsItsOwnSettings) {
    const FrameFormat shape = io::open_reader("data/raw/colorchart.dng", {})->info().format;
    EXPECT_EQ(to_string(shape), "1734x1156 rggb14");
    EXPECT_THAT(shape.sensor.black_level, testing::Optional(testing::Each(2056)));
    EXPECT_EQ(shape.sensor.white_level, 15000);
    ASSERT_TRUE(succeeds("clumen run -i data/raw/colorchart.dng -o out.raw"));
    const auto skin = color_at(1734, 1156, 714, 624);
    EXPECT_GT(skin[0], 1.5 * skin[2]);
}
#endif

#ifdef HAVE_FFMPEG
TEST_F(RealData, VideosKeepEveryFrameAndItsTime) {
    for (const auto& [name, count] :
         {std::pair("shaky_walk_640x360.mp4", 246), {"static_people_768x576.avi", 80}}) {
        const std::string path = formatted("data/video/{}", name);
        ASSERT_TRUE(succeeds(formatted("clumen run -i {} -p 'crop width=32 height=32' -o out.mp4", path)));
        const auto times = milliseconds_of(read_all("out.mp4"));
        EXPECT_EQ(times.size(), count);
        EXPECT_EQ(times, milliseconds_of(read_all(path)));
    }
}
#endif

}  // namespace
}  // namespace clumen::test
