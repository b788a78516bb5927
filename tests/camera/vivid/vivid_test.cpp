// Against the kernel's own test driver. boot.sh runs this in a guest, whose cameras init.sh describes.
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <clumen/base/text.h>

#include "modules/v4l2/camera.h"
#include "modules/v4l2/discovery.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

constexpr const char* single = "/dev/video0";
constexpr const char* multi = "/dev/video1";
constexpr const char* doomed = "/dev/video2";

/// vivid's own controls have no header, so they go by name.
void set(const std::string& path, std::string_view name, int value) {
    const v4l2::Node node(path);
    v4l2_queryctrl about{};
    do {
        about.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
        node.demand(VIDIOC_QUERYCTRL, &about, formatted("find '{}' in", name));
    } while (v4l2::text_of(about.name) != name);
    v4l2_control control{about.id, value};
    node.demand(VIDIOC_S_CTRL, &control, "set a control of");
}

io::InputOptions mode(const std::string& encoding) {
    return {.width = 320, .height = 180, .rate = Rational{15, 1}, .camera = {encoding, "", {"timeout=60"}}};
}

/// The pattern is eight bars: white, yellow, cyan, green, magenta, red, blue and black. All are at 100%.
constexpr std::array<int, 8> bars{0b111, 0b110, 0b011, 0b010, 0b101, 0b100, 0b001, 0b000};

testing::AssertionResult shows_bars(const Frame& frame) {
    const FrameFormat shape = frame.format().with_defaults();
    const ref::Codes actual = ref::read_codes(frame);
    const Frame expected = paint(shape, [&](int channel, int x, int y) {
        const int colour = bars[(x << shape.pixels.subsampling(channel).x) / 40];
        const std::array<double, 3> rgb{1.0 * (colour >> 2), 1.0 * (colour >> 1 & 1), 1.0 * (colour & 1)};
        if (shape.pixels.model() == ColorModel::Mosaic) {
            const int red = static_cast<int>(shape.pixels.bayer_order());
            return rgb[((x ^ red) & 1) + ((y ^ red >> 1) & 1)] * ((1 << shape.pixels.bits()) - 1);
        }
        if (shape.pixels.model() == ColorModel::Rgb) return 255 * rgb[channel];
        const bool is_hd = shape.color.matrix == YuvMatrix::Bt709;
        const bool is_full = shape.color.range == Range::Full;
        const std::array<double, 3> weights =
            is_hd ? std::array{0.2126, 0.7152, 0.0722} : std::array{0.299, 0.587, 0.114};
        const double luma = weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
        if (channel == 0) return is_full ? 255 * luma : 16 + 219 * luma;
        const int own = channel == 1 ? 2 : 0;
        return std::min(128 + (is_full ? 255 : 224) * (rgb[own] - luma) / (2 - 2 * weights[own]), 255.0);
    });
    const ref::Difference difference = ref::difference(expected, actual);
    if (difference.worst <= 1 << (shape.pixels.bits() - 7)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << to_string(shape) << ": " << difference.where;
}

class Vivid : public Sandbox {
protected:
    Vivid() {
        for (const char* path : {single, multi, doomed}) {
            if (!std::filesystem::exists(path)) continue;
            set(path, "Test Pattern", 1);
            set(path, "OSD Text Mode", 2);
        }
    }
};

TEST_F(Vivid, IsListed) {
    EXPECT_THAT(v4l2::list_cameras(), testing::AllOf(HasSubstr("/dev/video1: vivid (vivid)"),
                                                     HasSubstr("nv12m: 320x180 at 60 or")));
}

TEST_F(Vivid, GivesColourBarsInEachFormat) {
    for (const char* encoding : {"yuy2", "uyvy", "nv12", "i420", "bgr", "rggb8", "bggr10", "grbg12"})
        EXPECT_TRUE(shows_bars(read_all(single, mode(encoding), {.frames = 1})[0]));
    for (const char* encoding : {"yuy2", "nv12", "nv12m", "nv16m", "i420m", "gbrg10"})
        EXPECT_TRUE(shows_bars(read_all(multi, mode(encoding), {.frames = 1})[0]));
}

TEST_F(Vivid, SaysWhatItsColoursMean) {
    set(multi, "Y'CbCr Encoding", 2);
    set(multi, "Quantization", 1);
    const Frame frame = read_all(multi, mode("nv12m"), {.frames = 1})[0];
    EXPECT_EQ(frame.format().color.matrix, YuvMatrix::Bt709);
    EXPECT_EQ(frame.format().color.range, Range::Full);
    EXPECT_TRUE(shows_bars(frame));
    set(multi, "Y'CbCr Encoding", 0);
    set(multi, "Quantization", 0);
}

TEST_F(Vivid, KeepsTimeWhileFramesAreHeldAndCanBeOpenedAgain) {
    const std::vector<Frame> held = read_all(single, mode("nv12"), {.frames = 20});
    const double periods =
        held.back().metadata.at("camera.number")[0] - held[0].metadata.at("camera.number")[0];
    EXPECT_NEAR(milliseconds_of(held).back(), periods * 1000 / 15, 200);
    EXPECT_TRUE(shows_bars(read_all(single, mode("yuy2"), {.frames = 1})[0]));
    for (const int index : {0, 19}) EXPECT_TRUE(shows_bars(held[index]));
}

TEST_F(Vivid, ExportsDmaBufsOfTheSameMemory) {
    v4l2::Camera camera(multi, {.timeout = std::chrono::seconds(60)});
    camera.configure({.encoding = "nv12m", .size = v4l2::Size{320, 180}});
    camera.start(/*exported=*/true);
    const v4l2::Shot shot = *camera.next({});
    EXPECT_TRUE(shows_bars(camera.view(shot)));
    for (const v4l2::Payload& plane : shot.planes) {
        dma_buf_sync sync{DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ};
        EXPECT_EQ(ioctl(plane.dma_buf, DMA_BUF_IOCTL_SYNC, &sync), 0);
        void* mapped = mmap(nullptr, plane.end, PROT_READ, MAP_SHARED, plane.dma_buf, 0);
        ASSERT_NE(mapped, MAP_FAILED);
        EXPECT_EQ(std::memcmp(mapped, plane.memory->host(), plane.end), 0);
        munmap(mapped, plane.end);
    }
}

TEST_F(Vivid, WritesAControl) {
    io::InputOptions options = mode("rggb8");
    options.camera.settings.emplace_back("gain-law=linear:50");
    const auto reader = io::open_reader(single, options);
    Frame frame = *reader->read();
    frame.capture.control->request({.gain = 3});
    for (int index = 0; index < 12; ++index) frame = *reader->read();
    EXPECT_EQ(frame.capture.settings.gain, 3);
    EXPECT_EQ(v4l2::Control::find(std::make_shared<v4l2::Node>(single), V4L2_CID_GAIN)->get(), 150);
}

TEST_F(Vivid, CountsDamagedAndLostFrames) {
    auto reader = io::open_reader(single, mode("nv12"));
    reader->read();
    set(single, "Inject V4L2_BUF_FLAG_ERROR", 1);
    for (int index = 0; index < 8; ++index) reader->read();
    set(single, "Percentage of Dropped Buffers", 50);
    for (int index = 0; index < 20; ++index) reader->read();
    set(single, "Percentage of Dropped Buffers", 0);
    reader.reset();
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("lost by the driver, 1 damaged")));
}

TEST_F(Vivid, ReportsInjectedErrors) {
    for (const std::string step : {"REQBUFS", "QBUF", "STREAMON"}) {
        set(single, formatted("Inject VIDIOC_{} Error", step), 1);
        EXPECT_TRUE(
            fails([] { read_all(single, mode("nv12"), {.frames = 1}); }, {"cannot ", single}, ErrorCode::Io))
            << step;
    }
    const auto reader = io::open_reader(single, mode("nv12"));
    EXPECT_TRUE(shows_bars(*reader->read()));
    EXPECT_TRUE(fails([] { io::open_reader(single, mode("yuy2")); }, {"is busy"}, ErrorCode::Io));
    set(single, "Inject Fatal Streaming Error", 1);
    EXPECT_TRUE(fails(
        [&] {
            while (reader->read()) continue;
        },
        {"has stopped capturing"}, ErrorCode::Io));
}

TEST_F(Vivid, ReportsBeingUnplugged) {
    const auto reader = io::open_reader(doomed, mode("nv12"));
    const Frame held = *reader->read();
    set(doomed, "Disconnect", 1);
    EXPECT_TRUE(fails(
        [&] {
            while (reader->read()) continue;
        },
        {"has been unplugged"}, ErrorCode::Io));
    EXPECT_TRUE(shows_bars(held));
}

TEST_F(Vivid, TheCommandRunsKernelsOnItsBuffers) {
    for (const char* memory : {"mmap", "dmabuf"}) {
        const Outcome outcome =
            shell(formatted("clumen run -i /dev/video1 --size 320x180 --format nv12m --fps 5 --frames 10 "
                            "--camera-option memory={} timeout=60 -o out.y4m",
                            memory));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const std::vector<Frame> frames = read_all("out.y4m");
        ASSERT_EQ(frames.size(), 10U);
        EXPECT_TRUE(shows_bars(frames.back()));
    }
}

}  // namespace
}  // namespace clumen::test
