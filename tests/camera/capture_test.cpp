// Frames, buffers and drops, through the reader.
#include <future>
#include <set>
#include <thread>

#include <unistd.h>

#include <clumen/pipeline/pipeline.h>

#include "tests/camera/rig.h"

namespace clumen::test {
namespace {

using namespace std::chrono_literals;

class Capturing : public Rig {};

std::vector<int64_t> numbers_of(const std::vector<Frame>& frames) {
    std::vector<int64_t> numbers(frames.size());
    std::ranges::transform(frames, numbers.begin(), number_of);
    return numbers;
}

void await(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 20000 && !condition(); ++tries) std::this_thread::sleep_for(1ms);
    ASSERT_TRUE(condition());
}

TEST_F(Capturing, GivesTheDriversStrideColoursAndTimes) {
    const std::vector<Frame> frames = read_all(webcam, {.rate = Rational{15, 1}}, {.frames = 4});
    EXPECT_THAT(milliseconds_of(frames), ElementsAre(0, 67, 133, 200));
    const Colorimetry srgb{Primaries::Bt709, {Transfer::Srgb}, YuvMatrix::Bt601, Range::Limited};
    for (int number = 0; const Frame& frame : frames) {
        EXPECT_EQ(frame.format(), (FrameFormat{"yuy2", 64, 48, srgb}));
        EXPECT_EQ(frame.pitch(), 144U);
        EXPECT_TRUE(shows_pattern(frame, number++));
    }
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Capturing, FindsPlanesInOneBufferOrInSeveral) {
    for (const std::string encoding : {"nv12", "nv12m"}) {
        const Frame frame =
            read_all(grabber, {.width = 50, .height = 30, .camera = {encoding}}, {.frames = 2}).back();
        const Colorimetry full{Primaries::Bt709, {Transfer::Bt709}, YuvMatrix::Bt709, Range::Full};
        EXPECT_EQ(frame.format(), (FrameFormat{"nv12", 50, 30, full}));
        EXPECT_EQ(frame.planes()[0].memory == frame.planes()[1].memory, encoding == "nv12");
        EXPECT_TRUE(shows_pattern(frame, 1));
    }
}

TEST_F(Capturing, RawFramesAreLinearWithTheSensorsBlackAtTheirDepth) {
    const Frame frame = read_all(raw_camera, {}, {.frames = 3}).back();
    FrameFormat expected{"rggb10p", 64, 48};
    expected.sensor.black_level = {64, 64, 64, 64};
    EXPECT_EQ(frame.format(), expected);
    EXPECT_EQ(truth_of(frame, fake::Number), 2);

    for (const int index : {0, 1})
        for (auto& pad : fake::Inspection()->subdevice(index).pads) pad.code = MEDIA_BUS_FMT_SRGGB8_1X8;
    expected.pixels = "rggb8";
    expected.sensor.black_level = {16, 16, 16, 16};
    EXPECT_EQ(io::open_reader(raw_camera, {})->info().format, expected);
}

TEST_F(Capturing, LendsTheDriversOwnBuffersAndTakesThemBack) {
    const auto reader = io::open_reader(webcam, camera_options({"buffers=5"}));
    std::set<Memory*> blocks;
    for (int number = 0; number < 40; ++number) {
        const Frame frame = *reader->read();
        ASSERT_TRUE(shows_pattern(frame, number));
        blocks.insert(frame.planes()[0].memory.get());
        // What is written to the frame is in one of the driver's buffers, and that is not queued.
        const fake::Inspection machine;
        *frame.row(0, 1) = ~*frame.row(0, 1);
        std::vector<uint32_t> marked;
        for (uint32_t index = 0; const auto& buffer : machine->video(0).buffers) {
            std::array<uint8_t, 146> bytes{};
            ASSERT_EQ(pread(buffer.planes[0].memory, bytes.data(), bytes.size(), 0), std::ssize(bytes));
            if (bytes[144] == *frame.row(0, 1) && bytes[145] == frame.row(0, 1)[1]) marked.push_back(index);
            ++index;
        }
        ASSERT_EQ(marked.size(), 1U);
        EXPECT_EQ(std::ranges::count(machine->video(0).queued, marked[0]), 0);
    }
    EXPECT_EQ(blocks.size(), 5U);
}

TEST_F(Capturing, HeldFramesStayWholeAndOutliveTheCamera) {
    for (const char* scene : {"", "buffers=2"}) {
        fake::reset(scene);
        const std::vector<Frame> frames = read_all(webcam, {}, {.frames = 30});
        ASSERT_EQ(frames.size(), 30U);
        for (const Frame& frame : frames) EXPECT_TRUE(shows_pattern(frame, number_of(frame)));
        EXPECT_EQ(fake::Inspection()->video(0).starved, 0);
    }
}

TEST_F(Capturing, ACallerThatLagsLosesTheOldestFramesAndIsTold) {
    fake::reset("realtime stall=12");
    auto reader = io::open_reader(webcam, camera_options({"buffers=5"}));
    const Frame held = *reader->read();
    await(
        [] { return fake::Inspection()->video(0).frame == 12 && fake::Inspection()->video(0).full.empty(); });
    const Frame next = *reader->read();
    EXPECT_EQ(number_of(next), 10);
    EXPECT_TRUE(shows_pattern(next, 10));
    EXPECT_TRUE(shows_pattern(held, number_of(held)));
    EXPECT_THAT(next.metadata.at("camera.dropped"), ElementsAre(9));
    EXPECT_EQ(fake::Inspection()->video(0).starved, 0);
    reader.reset();
    EXPECT_THAT(
        warnings(),
        ElementsAre("9 of 11 frames from '/dev/video0' were dropped: 9 because processing fell behind"));
}

TEST_F(Capturing, CountsLostAndDamagedFramesThroughAWrapOfTheSequence) {
    fake::reset("wrap lose=2 lose=3 damage=5 short=6");
    const std::vector<Frame> frames = read_all(webcam, {}, {.frames = 5});
    EXPECT_THAT(numbers_of(frames), ElementsAre(0, 1, 4, 7, 8));
    EXPECT_THAT(milliseconds_of(frames), ElementsAre(0, 33, 133, 233, 267));
    for (const Frame& frame : frames) EXPECT_TRUE(shows_pattern(frame, number_of(frame)));
    EXPECT_THAT(
        warnings(),
        ElementsAre("4 of 9 frames from '/dev/video0' were dropped: 2 lost by the driver, 2 damaged"));
}

TEST_F(Capturing, AFailureComesAfterTheLastGoodFrame) {
    for (const auto& [scene, words] : {std::pair("unplug=3", "'/dev/video0' has been unplugged"),
                                       std::pair("fail=3", "has stopped capturing")}) {
        fake::reset(scene);
        const auto reader = io::open_reader(webcam, {});
        for (int number = 0; number < 3; ++number) EXPECT_TRUE(shows_pattern(*reader->read(), number));
        const std::string expected = words;
        EXPECT_TRUE(fails([&] { reader->read(); }, {expected}, ErrorCode::Io));
    }
}

TEST_F(Capturing, AStopEndsAWait) {
    fake::reset("stall=0");
    std::stop_source stop;
    io::InputOptions options = camera_options({"timeout=1000"});
    options.stop = stop.get_token();
    const auto reader = io::open_reader(webcam, options);
    auto reading = std::async(std::launch::async, [&] { return reader->read(); });
    EXPECT_EQ(reading.wait_for(50ms), std::future_status::timeout);
    stop.request_stop();
    EXPECT_FALSE(reading.get());
}

TEST_F(Capturing, ASecondUserIsToldThatItIsBusy) {
    const auto first = io::open_reader(webcam, {});
    first->read();
    EXPECT_TRUE(
        fails([] { io::open_reader(webcam, {}); }, {"is busy", "fuser -v /dev/video0"}, ErrorCode::Io));
    EXPECT_TRUE(shows_pattern(*first->read(), 1));
}

TEST_F(Capturing, LeavesNoDescriptorBehind) {
    const auto before = open_descriptors();
    for (int cycle = 0; cycle < 20; ++cycle) {
        v4l2::Camera camera(raw_camera, {});
        camera.configure({});
        camera.start(/*exported=*/true);
        EXPECT_GE(camera.next({})->planes[0].dma_buf, 0);
    }
    EXPECT_EQ(open_descriptors(), before);
}

TEST_F(Capturing, DmaBufsGoThroughTheImporterAndComeBack) {
    io::InputOptions options = camera_options({"memory=dmabuf"});
    options.camera.encoding = "nv12m";
    const auto reader = io::open_reader(grabber, options);
    reader->use_device(context());
    Pipeline pipeline(context(), "");
    pipeline.configure(reader->info().format, {"nv12"});
    for (int number = 0; number < 20; ++number) {
        const Frame frame = *reader->read();
        EXPECT_EQ(frame.planes()[0].memory->host(), nullptr);
        pipeline.push(frame);
        ASSERT_TRUE(shows_pattern(*pipeline.pull(), number));
    }
    EXPECT_EQ(fake::Inspection()->video(3).exports, 16);
}

}  // namespace
}  // namespace clumen::test
