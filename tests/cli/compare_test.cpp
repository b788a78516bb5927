// --compare, through the real command.
#include <numeric>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using Compare = Sandbox;

/// The columns from `x` on of each frame. `x` is even unless the frames are RGB.
std::vector<Frame> columns(const std::vector<Frame>& frames, int x, int width) {
    std::vector<Frame> parts;
    for (const Frame& frame : frames) {
        FrameFormat shape = frame.format();
        shape.width = width;
        std::vector planes(frame.planes().begin(), frame.planes().end());
        for (int plane = 0; FramePlane & where : planes) where.offset += shape.pixels.row_bytes(plane++, x);
        parts.emplace_back(shape, planes);
    }
    return parts;
}

TEST_F(Compare, EachFrameIsBesideItsOwnInput) {
    const auto frames = noise_frames({"i420", 17, 9}, 12);
    write_all({"in.y4m"}, frames);
    ASSERT_TRUE(
        succeeds("clumen run -i in.y4m -p 'adjust hue=40' -o plain.y4m && "
                 "clumen run -i in.y4m --compare -p 'adjust hue=40' -o both.y4m"));
    const auto both = read_all("both.y4m");
    ASSERT_EQ(both.at(0).format().width, 35);  // The right side starts on a chroma sample.
    EXPECT_TRUE(same_frames(columns(both, 0, 17), frames));
    EXPECT_TRUE(same_frames(columns(both, 18, 17), read_all("plain.y4m")));
}

TEST_F(Compare, APipelineOfTheUsersMakesTheLeftSide) {
    write_all({"in.y4m"}, noise_frames({"i420", 16, 8}, 3));
    ASSERT_TRUE(
        succeeds("clumen run -i in.y4m -p 'adjust hue=10' -o plain.y4m && "
                 "clumen run -i in.y4m -p 'adjust hue=40' --compare 'adjust hue=10' -o both.y4m"));
    EXPECT_TRUE(same_frames(columns(read_all("both.y4m"), 0, 16), read_all("plain.y4m")));
    EXPECT_TRUE(refuses("clumen run -i in.y4m --compare shrapen -o out.y4m", 2, {"shrapen", "sharpen"}));
}

TEST_F(Compare, TheInputKeepsItsShapeAtTheResultsHeight) {
    write_all({"in.y4m"}, noise_frames({"i420", 64, 32}, 1));
    ASSERT_TRUE(
        succeeds("clumen run -i in.y4m -p 'scale height=16' -o small.y4m && "
                 "clumen run -i in.y4m -p 'crop width=10 height=16' --compare -o both.y4m"));
    const auto both = read_all("both.y4m");
    ASSERT_EQ(both.at(0).format().width, 42);
    EXPECT_TRUE(same_frames(columns(both, 0, 32), read_all("small.y4m")));
}

TEST_F(Compare, SeveralInputsLieAboveOneAnother) {
    write_all({"a.y4m"}, {flat_frame({"gray8", 64, 32}, {50})});
    write_all({"b.y4m"}, {flat_frame({"gray8", 64, 32}, {200})});
    const std::string camera = R"({"size": [64, 32], "position": [0, -1, 0],
        "lens": {"model": "equidistant", "focal": [16, 16], "center": [31.5, 15.5]}, "rotation": {"yaw": )";
    save("rig.json", R"({"format": "clumen-rig", "version": 1, "cameras": [)" + camera +
                         R"(0}, "name": "front"}, )" + camera + R"(180}, "name": "back"}]})");
    ASSERT_TRUE(
        succeeds("clumen run -i a.y4m -i b.y4m --compare --out-format gray8 -o both.y4m "
                 "-p 'surround rig=rig.json width=20 height=66 match=off'"));
    const auto both = read_all("both.y4m");
    ASSERT_EQ(both.at(0).format().width, 84);
    EXPECT_TRUE(same_pixels(columns(both, 0, 64)[0],
                            paint({"gray8", 64, 66}, [](int, int, int y) { return y < 32 ? 50 : 200; })));
}

#ifdef HAVE_FFMPEG
TEST_F(Compare, AVideoKeepsItsAudio) {
    if (shell("ffmpeg -version").status != 0) GTEST_SKIP() << "the ffmpeg command is not installed";
    ASSERT_TRUE(succeeds(
        "ffmpeg -v error -f lavfi -i color=s=16x8:d=1 -f lavfi -i sine=d=1 -pix_fmt yuv420p in.mp4 && "
        "clumen run -i in.mp4 --compare -o both.mp4"));
    EXPECT_EQ(shell("ffprobe -v error -show_entries stream=codec_type,width,duration -of csv both.mp4").out,
              "stream,video,32,1.000000\nstream,audio,1.000000\n");
}
#endif

TEST_F(Compare, BayerInputIsShownAsTheSensorSawItOrAsIspLeftIt) {
    const std::string run = "clumen run -i sim:light=-2 --size 64x36 --frames 6 ";
    const std::string isp = "isp quality=fast look=neutral";
    ASSERT_TRUE(succeeds(run + "-p '" + isp + "' -o developed.y4m && " +      //
                         run + "-p '" + isp + "' --compare -o raw.y4m && " +  //
                         run + "-p '" + isp + " ! adjust saturation=0' --compare -o gray.y4m"));
    const auto developed = read_all("developed.y4m");
    const auto raw = read_all("raw.y4m");
    // The camera has been steered just as it is with nothing to compare.
    EXPECT_TRUE(same_frames(columns(raw, 64, 64), developed));
    const auto mean = [](const Frame& frame, int plane) {
        const std::vector<double> samples = ref::decode(frame).planes[plane].samples;
        return std::reduce(samples.begin(), samples.end()) / samples.size();
    };
    const Frame unbalanced = columns(raw, 0, 64).back();
    EXPECT_GT(mean(unbalanced, 0), 0.25);  // With no curve it would be far darker.
    EXPECT_LT(mean(unbalanced, 2), mean(developed.back(), 2) - 0.02);
    EXPECT_TRUE(same_pixels(columns(read_all("gray.y4m"), 0, 64).front(), developed.front(), {1}));
}

TEST_F(Compare, HdrInputIsShownWithItsReferenceWhiteAtWhite) {
    // BT.2408's grey card is 26 nits, against a white of 203: 38% of either signal.
    write_all({"in.raw"}, {flat_frame({"rgb48", 2, 2}, {24900, 24900, 24900})});
    for (const auto& [curve, code] : {std::pair("pq", 100), std::pair("hlg", 118)}) {
        const Outcome outcome = shell(
            std::string("clumen run -i in.raw --size 2x2 --format rgb48 --compare -o - --out-format rgb "
                        "--out-transfer srgb --transfer ") +
            curve);
        ASSERT_EQ(outcome.out.size(), 24) << outcome.err;
        EXPECT_NEAR(static_cast<uint8_t>(outcome.out[0]), code, 2) << curve;
    }
}

}  // namespace
}  // namespace clumen::test
