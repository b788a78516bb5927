// What a pipeline asks of the driver, and what it leaves behind.
#include <cstring>

#include <malloc.h>

#include <clumen/clumen.h>

#include "tests/layer/fixture.h"

namespace clumen::test {
namespace {

/// With statistics that are read back, on shared memory and on a device with its own.
class Lifetime : public Layered, public testing::WithParamInterface<bool> {
protected:
    Ref<CLContext> new_context() {
        disguise().discrete = GetParam();
        return CLContext::create();
    }

    static Pipeline start(const Ref<CLContext>& context) {
        Pipeline pipeline(context, "white-balance");
        pipeline.configure(FrameFormat{"rggb8", 32, 16});
        return pipeline;
    }

    static void push(Pipeline& pipeline) {
        const Frame frame = pipeline.acquire_input();
        std::memset(frame.data(), 100, frame.pitch() * frame.format().height);
        pipeline.push(frame);
    }

    static void stream(Pipeline& pipeline, int frames) {
        for (; frames > 0; --frames) {
            push(pipeline);
            EXPECT_TRUE(pipeline.pull());
        }
    }
};

INSTANTIATE_TEST_SUITE_P(Memory, Lifetime, testing::Bool(),
                         [](const auto& run) { return run.param ? "Discrete" : "Native"; });

TEST_P(Lifetime, TheLayerSeesEveryKindOfObject) {
    Pipeline pipeline = start(new_context());
    push(pipeline);
    for (const char* kind : {"context", "queue", "memory", "program", "kernel", "event"})
        EXPECT_GT(references()[kind], 0) << kind;
    EXPECT_GE(references()["mapping"], GetParam());
}

TEST_P(Lifetime, AThousandStartsLeaveNoObjectOrDescriptor) {
    const auto cycles = [&](int count) {
        const auto context = new_context();
        for (int cycle = 0; cycle < count; ++cycle) {
            Pipeline pipeline = start(context);
            stream(pipeline, 1);
            // Streams end in each way: drained, flushed, and dropped with a frame in flight.
            push(pipeline);
            if (cycle % 3 == 0) pipeline.drain();
            if (cycle % 3 == 1) pipeline.flush();
        }
    };
    cycles(1);
    const auto before = open_descriptors();
    for (int round = 0; round < 20; ++round) {
        cycles(50);
        ASSERT_THAT(references(), testing::IsEmpty());
    }
    EXPECT_LE(open_descriptors(), before);
}

TEST_P(Lifetime, SteadyStateAllocatesNothingAndNeverFinishesAQueue) {
    Pipeline pipeline = start(new_context());
    stream(pipeline, 20);
    const auto held = references();
    forget_calls();
    stream(pipeline, 100);
    EXPECT_GE(calls("clEnqueueNDRangeKernel"), 100);
    for (const char* function : {"clCreateBuffer", "clCreateSubBuffer", "clCreateImage", "clEnqueueMapBuffer",
                                 "clCreateKernel", "clBuildProgram", "clFinish"})
        EXPECT_EQ(calls(function), 0) << function;
    EXPECT_EQ(references(), held);
}

TEST_P(Lifetime, ALongStreamWithChangesKeepsItsMemoryFlat) {
    const int frames = is_soaking() ? 100'000 : 2'000;
    Pipeline pipeline = start(new_context());
    const auto soak = [&](int count) {
        for (int frame = 0; frame < count; ++frame) {
            pipeline.set("white-balance", "temperature", 2000.0 + frame % 5000);
            if (frame % 7 == 0) pipeline.set("white-balance", "mode", frame % 2 ? "auto" : "manual");
            if (frame % 100 == 0) pipeline.set("white-balance", "highlights", frame % 200 ? "clip" : "keep");
            if (frame % 250 == 0) pipeline.configure(FrameFormat{"rggb8", 32 + frame % 500, 16});
            if (frame % 333 == 0) pipeline.flush();
            stream(pipeline, 1);
        }
        pipeline.flush();
    };
    soak(1000);
    const auto objects = references();
    const size_t before = mallinfo2().uordblks;
    soak(frames);
    const auto growth = static_cast<int64_t>(mallinfo2().uordblks - before);
    RecordProperty("heap_growth_bytes", std::to_string(growth));
    // Less than the smallest allocation for each frame.
    EXPECT_LT(growth, 16 * frames);
    EXPECT_EQ(references(), objects);
}

}  // namespace
}  // namespace clumen::test
