// Contexts, queues, buffers and events that the caller made with OpenCL's own calls.
#include <clumen/cl/query.h>

#include "tests/embedding/support.h"

namespace clumen::test {
namespace {

using Queue = CLHandle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;

cl_device_id device() {
    return context()->device()->native();
}

CLNativeContext new_context() {
    cl_device_id id = device();
    return CLNativeContext(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
}

Queue new_queue(cl_context native, cl_command_queue_properties properties = 0) {
    return Queue(clCreateCommandQueue(native, device(), properties, nullptr));
}

/// A copy of a one-plane frame and all around it, with the same offset and pitch.
Frame on_device(const Frame& frame, cl_context native = context()->native()) {
    const FramePlane& plane = frame.planes()[0];
    const size_t bytes = plane.memory->size();
    const CLBuffer buffer(clCreateBuffer(native, CL_MEM_COPY_HOST_PTR, bytes, plane.memory->host(), nullptr));
    return {frame.format(), {{make_ref<Memory>(buffer, bytes), plane.offset, plane.pitch}}};
}

/// Queues the way back, into the frame that `on_device` copied.
CLEvent read_back(const Frame& from, const Frame& to, const CLContext& through = *context()) {
    Memory& memory = *from.planes()[0].memory;
    return through.queue()->read(memory.buffer(through), to.planes()[0].memory->host(), {memory.size()},
                                 {&from.ready, 1});
}

Pipeline brightener(const Ref<CLContext>& on = context()) {
    Pipeline pipeline(on, brighten);
    pipeline.configure(gray_pattern().format());
    return pipeline;
}

TEST(Adopt, SharesTheContextAndQueueAndOutlivesTheCallersReferences) {
    CLNativeContext native = new_context();
    Queue queue = new_queue(native.native());
    const auto adopted = CLContext::adopt(native.native(), device(), queue.native());
    EXPECT_EQ(adopted->native(), native.native());
    EXPECT_EQ(adopted->queue()->native(), queue.native());
    EXPECT_EQ(adopted->device()->native(), device());
    const Frame in = on_device(gray_pattern(), native.native());
    native = {};
    queue = {};

    Pipeline pipeline = brightener(adopted);
    pipeline.push(in);
    EXPECT_TRUE(same_pixels(pipeline.pull().value(), gray_pattern(brighten_codes)));
}

TEST(Adopt, GivesBackTheReferencesThatItTook) {
    const CLNativeContext native = new_context();
    const Queue queue = new_queue(native.native());
    const auto counts = [&] {
        return std::pair(query<cl_uint>(clGetContextInfo, native.native(), CL_CONTEXT_REFERENCE_COUNT),
                         query<cl_uint>(clGetCommandQueueInfo, queue.native(), CL_QUEUE_REFERENCE_COUNT));
    };
    const auto before = counts();
    Ref<CLContext> adopted = CLContext::adopt(native.native(), device(), queue.native());
    EXPECT_GT(counts().first, before.first);
    EXPECT_GT(counts().second, before.second);
    adopted = CLContext::adopt(native.native(), device());
    EXPECT_NE(adopted->queue()->native(), queue.native());
    adopted = nullptr;
    EXPECT_EQ(counts(), before);
}

TEST(Adopt, RefusesWhatDoesNotBelongTogether) {
    const CLNativeContext native = new_context();
    EXPECT_TRUE(fails([&] { CLContext::adopt(nullptr, device()); }, {"takes a context"}));
    EXPECT_TRUE(fails([&] { CLContext::adopt(native.native(), nullptr); }, {"one of its devices"}));
    EXPECT_TRUE(fails([&] { CLContext::adopt(native.native(), device(), context()->queue()->native()); },
                      {"another context"}));
    const Queue unordered = new_queue(native.native(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!unordered) GTEST_SKIP() << "the device has no out-of-order queues";
    EXPECT_TRUE(
        fails([&] { CLContext::adopt(native.native(), device(), unordered.native()); }, {"out of order"}));
}

TEST(ForeignBuffer, IsReadAndWrittenAtAnyOffsetAndPitch) {
    Pipeline pipeline = brightener();
    // Rows of 48 bytes from an aligned offset, and then nothing aligned.
    const Frame aligned = Frame::allocate(gray_pattern().format(), 48);
    for (int y = 0; y < 21; ++y) std::copy_n(gray_pattern().row(0, y), 37, aligned.row(0, y));
    for (const Frame& in : {aligned, gray_pattern(0, 1), gray_pattern(0, 6)}) {
        const Frame out = poisoned_frame(in.format(), static_cast<int>(in.pitch()) - 37);
        const Frame destination = on_device(out);
        pipeline.push(on_device(in), destination);
        const Frame result = pipeline.pull().value();
        EXPECT_EQ(result.planes()[0].memory, destination.planes()[0].memory);
        read_back(result, out).wait();
        EXPECT_TRUE(same_pixels(out, gray_pattern(brighten_codes)));
        EXPECT_TRUE(only_pixels_written(out));
    }
}

TEST(ForeignBuffer, IsRefusedIfItIsNotWhatItClaims) {
    const CLBuffer small = context()->create_buffer(100, "a test");
    EXPECT_TRUE(fails([&] { make_ref<Memory>(small, 101); }, {"100 bytes, not 101"}));
    EXPECT_TRUE(fails([&] { make_ref<Memory>(CLBuffer(), 1); }, {"null"}));
    EXPECT_TRUE(fails([&] { on_device(gray_pattern()).data(); }, {"device memory"}));

    Pipeline pipeline = brightener();
    const Frame stranger = on_device(gray_pattern(), new_context().native());
    EXPECT_TRUE(fails([&] { pipeline.push(stranger); }, {"another OpenCL context", "adopt"}));
    EXPECT_TRUE(fails([&] { pipeline.push(gray_pattern(), stranger); }, {"another OpenCL context"}));
    pipeline.push(gray_pattern());
    EXPECT_TRUE(same_pixels(pipeline.pull().value(), gray_pattern(brighten_codes)));
}

TEST(ForeignEvents, ChainTheCallersWorkAndTwoPipelinesWithNoWaitOnTheHost) {
    Pipeline first = brightener();
    Pipeline second = brightener();
    const Frame pixels = gray_pattern();
    const Frame out = poisoned_frame(pixels.format());
    Frame in = on_device(out);
    Memory& memory = *in.planes()[0].memory;

    Gate gate;
    in.ready = context()->queue()->write(memory.buffer(*context()), pixels.planes()[0].memory->host(),
                                         {memory.size()}, {&gate.event(), 1});
    context()->queue()->flush();
    first.push(in, on_device(out));
    second.push(first.pull_queued().value(), on_device(out));
    const Frame result = second.pull_queued().value();
    const CLEvent read = read_back(result, out);
    EXPECT_GT(query<cl_int>(clGetEventInfo, result.ready.native(), CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_COMPLETE);
    EXPECT_FALSE(second.pull());

    gate.open();
    read.wait();
    EXPECT_TRUE(same_pixels(out, gray_pattern(2 * brighten_codes)));
    EXPECT_TRUE(second.drain().empty());
}

TEST(ForeignEvents, ADestinationIsWrittenOnlyOnceItIsReady) {
    Pipeline pipeline = brightener();
    const Frame out = poisoned_frame(gray_pattern().format());
    Frame destination = on_device(out);
    Memory& memory = *destination.planes()[0].memory;

    Gate gate;
    destination.ready =
        context()->queue()->zero(memory.buffer(*context()), memory.size(), {&gate.event(), 1});
    pipeline.push(gray_pattern(), destination);
    EXPECT_FALSE(pipeline.try_pull());
    gate.open();
    read_back(pipeline.pull().value(), out).wait();
    EXPECT_TRUE(same_pixels(out, gray_pattern(brighten_codes)));
}

/// Stands for a surface of another API: its pixels are in the buffer only between the hooks.
class Surface : public Memory {
public:
    explicit Surface(const Frame& pixels)
        : Memory(context()->create_buffer(bytes_of(pixels), "a surface"), bytes_of(pixels)),
          pixels_(pixels) {}

    Frame frame() {
        return {pixels_.format(), {{Ref<Memory>(this), pixels_.planes()[0].offset, pixels_.pitch()}}};
    }

    void acquire(CLCommandQueue& queue) override {
        calls += 'a';
        queue.write(buffer(*context()), pixels_.planes()[0].memory->host(), {size()});
    }

    void release(CLCommandQueue& queue) override {
        calls += 'r';
        queue.read(buffer(*context()), pixels_.planes()[0].memory->host(), {size()});
        queue.zero(buffer(*context()), size());
    }

    std::string calls;

private:
    static size_t bytes_of(const Frame& pixels) { return pixels.planes()[0].memory->size(); }

    Frame pixels_;
};

TEST(ForeignMemory, HooksBracketEachUseAndEndBeforeTheResult) {
    Pipeline pipeline = brightener();
    const auto in = make_ref<Surface>(gray_pattern(0, 3));
    const Frame pixels = poisoned_frame(gray_pattern().format(), 2);
    const auto out = make_ref<Surface>(pixels);
    for (int round = 0; round < 2; ++round) {
        pipeline.push(in->frame(), out->frame());
        pipeline.pull();
        EXPECT_TRUE(same_pixels(pixels, gray_pattern(brighten_codes)));
    }
    EXPECT_EQ(in->calls, "arar");
    EXPECT_EQ(out->calls, "arar");
    EXPECT_EQ(in->ref_count(), 1);
}

}  // namespace
}  // namespace clumen::test
