// The real command, with the stand-in preloaded.
#include <clumen/base/text.h>

#include "config.h"
#include "tests/camera/rig.h"

namespace clumen::test {
namespace {

class CameraCommand : public Rig {};

TEST_F(CameraCommand, ListsCamerasAndTheirModes) {
    EXPECT_THAT(shell(with_fake("busy") + "clumen devices").out,
                testing::EndsWith("/dev/video0: Webcam (fake)\n"
                                  "   yuy2: 64x48 at 30 or 15, 128x96 at 5\n"
                                  "   mjpeg: 128x96 at 30 or 15\n"
                                  "/dev/video2: Receiver (fake)\n"
                                  "   sensor imx219 10-0010 (/dev/v4l-subdev1), through /dev/media1\n"
                                  "   lens dw9807 10-000c (/dev/v4l-subdev2)\n"
                                  "   rggb10p: 64x48, 128x96\n"
                                  "   rggb10: 64x48, 128x96\n"
                                  "   rggb8: 64x48, 128x96\n"
                                  "/dev/video3: Grabber (fake)\n"
                                  "   nv12: 16x16 to 256x256 in steps of 2x2\n"
                                  "   nv12m: 16x16 to 256x256 in steps of 2x2\n"));
    EXPECT_THAT(shell(with_fake("forbidden") + "clumen devices").out, HasSubstr("usermod -aG video"));
}

TEST_F(CameraCommand, RecordsEveryFrameByEitherKindOfMemory) {
    for (const char* memory : {"mmap", "dmabuf"}) {
        ASSERT_TRUE(succeeds(with_fake("") +
                             formatted("clumen run -i /dev/video3 --size 50x30 --format NV12M --frames 25 "
                                       "--camera-option memory={} -o out.raw",
                                       memory)));
        const std::vector<Frame> frames = read_all("out.raw", {"nv12", 50, 30});
        ASSERT_EQ(frames.size(), 25U);
        for (int number = 0; const Frame& frame : frames) EXPECT_TRUE(shows_pattern(frame, number++));
    }
}

TEST_F(CameraCommand, KeepsWhatItRecordedWhenUnplugged) {
    const Outcome outcome = shell(with_fake("lose=2 unplug=7") + "clumen run -i /dev/video3 -o out.raw");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the output ends after 6 frames"));
    EXPECT_THAT(outcome.err,
                HasSubstr("1 of 7 frames from '/dev/video3' were dropped: 1 lost by the driver"));
    EXPECT_THAT(outcome.err, testing::EndsWith("clumen: error: '/dev/video3' has been unplugged\n"));
    const std::vector<Frame> frames = read_all("out.raw", {"nv12", 32, 32});
    ASSERT_EQ(frames.size(), 6U);
    EXPECT_TRUE(shows_pattern(frames.back(), 6));
}

TEST_F(CameraCommand, CtrlCEndsAWaitForASilentCamera) {
    // The shell becomes the command, since it would start a background job with Ctrl-C ignored.
    const Outcome outcome =
        shell(with_fake("stall=1") +
              "mkfifo pipe; (head -c 1536 >out.raw; kill -INT $$; cat >>out.raw) <pipe & "
              "exec env --default-signal clumen run -i /dev/video3 --camera-option timeout=1000 -o - >pipe");
    EXPECT_EQ(outcome.status, 130);
    EXPECT_THAT(outcome.err, HasSubstr("interrupted: the output ends after 1 frame"));
}

TEST_F(CameraCommand, SaysWhatIsWrongWithACamera) {
    const auto refused = [&](const char* scene, const std::string& flags, int status,
                             const std::vector<std::string>& words) {
        return refuses(with_fake(scene) + "clumen run -o out.raw -i /dev/video" + flags, status, words);
    };
    EXPECT_TRUE(refused("", "9", 1, {"cannot open '/dev/video9'", "`clumen devices` lists"}));
    EXPECT_TRUE(refused("", "1", 1, {"is a part of Webcam (fake) that streams no pictures"}));
    EXPECT_TRUE(refused("busy", "0", 1, {"'/dev/video0' is busy"}));
    EXPECT_TRUE(refused("forbidden", "0", 1, {"Permission denied", "usermod -aG video"}));
    EXPECT_TRUE(refused("stall=0", "3 --camera-option timeout=0.1", 1, {"has sent no frame for 0.1 s"}));
    EXPECT_TRUE(refused("unplug=0", "3", 1, {"has been unplugged"}));
    EXPECT_TRUE(refused("buffers=1", "3", 1, {"fewer than 2 frames"}));
    EXPECT_TRUE(refused("no-export", "3 --camera-option memory=dmabuf", 1, {"cannot export dma-bufs"}));
    EXPECT_TRUE(refused(
        "", "0 --format yuyv --size 128x96 --fps 30", 1,
        {"has no mode yuy2 128x96 at 30 frames/s; it has yuy2: 64x48 at 30 or 15, 128x96 at 5; mjpeg"}));
    EXPECT_TRUE(refused("", "3 --size 51x30", 1, {"in steps of 2x2"}));
    EXPECT_TRUE(refused("", "2 --sensor imx477", 2, {"no sensor called 'imx477'", "'imx219 10-0010' does"}));
    EXPECT_TRUE(refused("", "2 --sensor /dev/null", 2, {"'/dev/null' is not a sub-device"}));
    EXPECT_TRUE(refused("", "2 --camera-option lens=/dev/v4l-subdev0", 2, {"is not a lens"}));
    EXPECT_TRUE(refused("", "2 --camera-option gain-lw=1", 2, {"did you mean 'gain-law'"}));
    EXPECT_TRUE(refused("", "2 --camera-option gain-law=log:2", 2, {"gain-law", "such as linear:16"}));
    EXPECT_TRUE(refused("", "2 --camera-option gain-law=reciprocal:128", 2, {"does not fit", "232"}));
    EXPECT_TRUE(refused("", "2 --camera-option black-level=4096", 2, {"not below the white of rggb10p"}));
    EXPECT_TRUE(refused("", "2 --camera-option buffers=1", 2, {"from 2 to 32"}));
    EXPECT_TRUE(refused("", "3 --loop", 2, {"--loop needs a file"}));
}

TEST_F(CameraCommand, PrintsTheMediaCtlCommandThatMendsTheGraph) {
    const auto refused = [&](const char* scene, const char* flags, const char* fault,
                             const std::string& remedy) {
        return refuses(with_fake(scene) + "clumen run -i /dev/video2 -o out.raw " + flags, 1,
                       {fault, "media-ctl -d /dev/media1 " + remedy + "\n"});
    };
    const auto pads = [](const char* bus) {
        return formatted(R"("csi":0[fmt:{0} field:none],"csi":1[fmt:{0} field:none]')", bus);
    };
    const std::string link = R"(-l '"csi":1->"capture":0[1]')";
    EXPECT_TRUE(refused("unlinked", "", R"(the link from "csi":1 to "capture":0 is disabled)", link));
    EXPECT_TRUE(
        refused("mismatched", "",
                R"("imx219 10-0010":0 sends SRGGB10_1X10/64x48, but "csi":0 expects UYVY8_1X16/640x480)",
                "-V '" + pads("SRGGB10_1X10/64x48")));
    const std::string all =
        R"(-V '"imx219 10-0010":0[fmt:SRGGB8_1X8/128x96 field:none],)" + pads("SRGGB8_1X8/128x96");
    EXPECT_TRUE(refused("", "--size 128x96 --format rggb8", "which is not rggb8 128x96", all));
    EXPECT_TRUE(refused("unlinked mismatched", "--size 128x96 --format rggb8", "disabled", link + " " + all));
}

TEST_F(CameraCommand, TheRealMediaCtlTakesThatCommandAndTheCameraThenRuns) {
    if (shell("command -v media-ctl").status != 0) GTEST_SKIP() << "media-ctl is not installed";
    const std::string run =
        with_fake("unlinked mismatched state=graph") +
        "clumen run -i /dev/video2 --sensor ov5647 --size 128x96 --format rggb8 --frames 2 -p '' -o out.raw";
    const std::string message = shell(run).err;
    ASSERT_THAT(message, HasSubstr("media-ctl"));
    ASSERT_TRUE(
        succeeds(with_fake("unlinked mismatched state=graph") + message.substr(message.find("media-ctl"))));
    ASSERT_TRUE(succeeds(run));
    EXPECT_EQ(load("out.raw").size(), 2U * 128 * 96);
}

#ifdef HAVE_FFMPEG
TEST_F(CameraCommand, DecodesMjpegAndDropsWhatIsCutShort) {
    const Frame picture = paint({"i422", 128, 96, {.range = Range::Full}},
                                [](int channel, int x, int y) { return 40 + 20 * channel + x + y / 2; });
    write_all({"picture.jpg"}, {picture});
    // It is chosen for being the only smooth mode at that size.
    const Outcome outcome = shell(with_fake("jpeg=picture.jpg short=2") +
                                  "clumen run -i /dev/video0 --size 128x96 --frames 4 -o out.y4m");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "clumen: warning: 1 of 5 frames from '/dev/video0' were dropped: 1 damaged\n");
    const std::vector<Frame> frames = read_all("out.y4m");
    ASSERT_EQ(frames.size(), 4U);
    for (const Frame& frame : frames) {
        EXPECT_EQ(frame.format().color.range, Range::Full);
        EXPECT_LE(ref::difference(frame, ref::read_codes(picture)).worst, 3);
    }
    save("text", "not a picture");
    EXPECT_TRUE(refuses(with_fake("jpeg=text") +
                            "clumen run -i /dev/video0 --format mjpeg --camera-option timeout=0.5 -o out.raw",
                        1, {"cannot be decoded"}));
}

TEST_F(CameraCommand, AVideoKeepsTheDriversTimes) {
    ASSERT_EQ(
        shell(with_fake("lose=2") + "clumen run -i /dev/video3 --frames 4 --codec ffv1 -o out.mkv").status,
        0);
    EXPECT_THAT(milliseconds_of(read_all("out.mkv")), ElementsAre(0, 33, 100, 133));
}

TEST_F(CameraCommand, OnePictureIsTakenOnceTheCameraHasSettled) {
    ASSERT_TRUE(succeeds(with_fake("") + "clumen run -i /dev/video3 -o still.png && clumen run -i "
                                         "/dev/video3 --start 30 --frames 1 -o thirtieth.png"));
    EXPECT_EQ(load("still.png"), load("thirtieth.png"));
}
#else
TEST_F(CameraCommand, MjpegNeedsFfmpeg) {
    EXPECT_TRUE(
        refuses(with_fake("") + "clumen run -i /dev/video0 --format mjpeg -o out.raw", 1, {"--with-ffmpeg"}));
    EXPECT_TRUE(succeeds(with_fake("") + "clumen plan -i /dev/video0 --size 128x96"));
}
#endif

}  // namespace
}  // namespace clumen::test
