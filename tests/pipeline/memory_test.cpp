#include <set>
#include <thread>

#include <clumen/cl/query.h>

#include "tests/pipeline/stream.h"
#include "tests/support/cl_calls.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

using FrameMemory = Stream;

TEST_F(FrameMemory, BorrowedPixelsMayChangeOncePushReturns) {
    std::vector<uint8_t> pixels(41 * 10);
    const Frame borrowed = Frame::wrap(gray, std::array{HostPlane{&pixels[1], 41}});
    for (const int code : {1, 2, 3, 4, 5, 6}) {
        std::ranges::fill(pixels, code);
        pipeline.push(borrowed);
        std::ranges::fill(pixels, 0);
    }
    EXPECT_THAT(codes_of(pipeline.drain()), ElementsAre(52, 53, 54, 55, 56, 57));
}

TEST_F(FrameMemory, OwnedPixelsAreHeldUntilReadAndNoLonger) {
    Gate gate;
    auto owner = std::make_shared<std::vector<uint8_t>>(38 * 10, 7);
    const std::weak_ptr<void> watch = owner;
    Frame owned = Frame::wrap(gray, std::array{HostPlane{owner->data(), 38}}, owner);
    owner = nullptr;
    owned.ready = gate.event();
    pipeline.push(std::exchange(owned, {}));
    EXPECT_FALSE(watch.expired());
    gate.open();
    EXPECT_EQ(code_of(pipeline.pull()), 58);
    EXPECT_TRUE(watch.expired());
}

TEST_F(FrameMemory, PlanesMayLieInSeparateBlocksBothWays) {
    const Frame input = random_frame({"i420", 35, 9}, 1, 3);
    Pipeline convert(context(), "");
    const Frame output = poisoned_frame(convert.configure(input.format(), {"nv12"}), 5);
    const auto apart = [](const Frame& whole) {
        std::vector<HostPlane> planes(whole.planes().size());
        for (int index = 0; HostPlane & plane : planes) {
            plane = {whole.data(index), whole.pitch(index)};
            ++index;
        }
        return Frame::wrap(whole.format(), planes);
    };
    convert.push(apart(input), apart(output));
    EXPECT_EQ(convert.pull().value().data(1), output.data(1));
    EXPECT_TRUE(matches(output, ref::decode(input), {"nv12"}, rounding));
    EXPECT_TRUE(only_pixels_written(output));
}

/// Counts the hooks that an importer relies on.
struct Imported : Memory {
    explicit Imported(const Frame& like)
        : Memory(context()->create_buffer(like.planes()[0].memory->size(), "a frame", CL_MEM_COPY_HOST_PTR,
                                          like.planes()[0].memory->host()),
                 like.planes()[0].memory->size()) {}

    void acquire(CLCommandQueue&) override { calls += 'a'; }
    void release(CLCommandQueue&) override { calls += 'r'; }

    std::string calls;
};

TEST_F(FrameMemory, DeviceMemoryIsUsedInPlaceBetweenItsHooks) {
    const Frame input = frame(7);
    const Frame output = poisoned_frame(pipeline.plan().output, 3);
    const auto from = make_ref<Imported>(input);
    const auto to = make_ref<Imported>(output);
    const auto in = [](const Ref<Memory>& memory, const Frame& like) {
        return Frame(like.format(), {{memory, like.planes()[0].offset, like.pitch()}});
    };
    pipeline.push(in(from, input), in(to, output));
    EXPECT_EQ(pipeline.pull().value().planes()[0].memory.get(), to.get());
    context()->queue()->read(to->buffer(*context()), output.planes()[0].memory->host(), {to->size()}).wait();
    EXPECT_EQ(code_of(output), 58);
    EXPECT_TRUE(only_pixels_written(output));
    EXPECT_EQ(from->calls, "ar");
    EXPECT_EQ(to->calls, "ar");
}

TEST_F(FrameMemory, AKernelLetsGoOfAFramesBuffer) {
    const CLBuffer buffer = context()->create_buffer(48 * 10, "a frame");
    pipeline.push(Frame(gray, make_ref<Memory>(buffer, 48 * 10), 48));
    pipeline.drain();
    // The driver's own thread may hold it a moment longer.
    const auto holders = [&] {
        return query<cl_uint>(clGetMemObjectInfo, buffer.native(), CL_MEM_REFERENCE_COUNT);
    };
    for (int tries = 0; tries < 500 && holders() > 1; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_EQ(holders(), 1);
}

TEST_F(FrameMemory, AResultCanFeedAnotherPipeline) {
    Pipeline second = start();
    EXPECT_THAT(codes_of(run_all(second, run_all(pipeline, {frame(1), frame(2)}))), ElementsAre(103, 104));
}

TEST_F(FrameMemory, SteadyStateReusesItsFramesAndNeverFinishesAQueue) {
    const Frame scene = random_frame({"rggb10", 64, 64});
    Pipeline isp(context(), "isp black-level.level=0");
    isp.configure(scene.format());
    std::set<const void*> addresses;
    const auto stream = [&](int frames) {
        for (; frames > 0; --frames) {
            const Frame input = isp.acquire_input();
            ref::write_codes(ref::read_codes(scene), input);
            isp.push(input);
            addresses.insert({input.data(), isp.pull().value().data()});
        }
    };
    stream(20);
    const size_t warm = addresses.size();
    cl_calls.reset();
    stream(100);
    EXPECT_EQ(cl_calls.buffers_created, 0);
    EXPECT_EQ(cl_calls.queues_finished, 0);
    EXPECT_EQ(addresses.size(), warm);
}

TEST_F(FrameMemory, FramesOutliveTheirPipelineAndContext) {
    pipeline = start({}, CLContext::create(context()->device()));
    const Frame lent = pipeline.acquire_input();
    const auto results = run_all(pipeline, {frame(1), frame(2)});
    // Left in flight.
    pipeline.push(frame(3));
    pipeline = start();
    EXPECT_THAT(codes_of(results), ElementsAre(52, 53));
    ref::write_codes(ref::read_codes(frame(4)), lent);
    EXPECT_THAT(codes_of(run_all(pipeline, {lent})), ElementsAre(55));
}

TEST_F(FrameMemory, AThousandStartsLeaveNothingBehind) {
    const auto cycle = [] {
        Pipeline brief = start();
        run_all(brief, {brief.acquire_input(), frame(1)});
        brief.push(frame(2));
    };
    // Every OpenCL object holds a reference to its context.
    const auto objects = [] {
        return query<cl_uint>(clGetContextInfo, context()->native(), CL_CONTEXT_REFERENCE_COUNT);
    };
    cycle();
    const auto before = std::tuple(objects(), open_descriptors(), context()->ref_count());
    for (int count = 0; count < 1000; ++count) cycle();
    // A driver may still be letting go of the last cycles' objects, but a leak would count in thousands.
    EXPECT_LT(objects(), std::get<0>(before) + 100);
    EXPECT_LE(open_descriptors(), std::get<1>(before));
    EXPECT_EQ(context()->ref_count(), std::get<2>(before));
}

}  // namespace
}  // namespace clumen::test
