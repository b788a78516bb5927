// What a pipeline asks of the driver, and what it leaves behind.
#include <cstring>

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
    const auto descriptors = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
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
    const auto before = descriptors();
    for (int round = 0; round < 20; ++round) {
        cycles(50);
        ASSERT_THAT(references(), testing::IsEmpty());
    }
    EXPECT_LE(descriptors(), before);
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

TEST_P(Lifetime, AnyCallThatFailsIsAnErrorAndLeaksNothing) {
    const auto context = new_context();
    const auto work = [&] {
        Pipeline pipeline = start(context);
        stream(pipeline, 2);
    };
    work();
    const auto held = references();
    for (const char* function :
         {"clCreateCommandQueue", "clCreateBuffer", "clCreateKernel", "clEnqueueMapBuffer",
          "clEnqueueNDRangeKernel", "clEnqueueWriteBuffer", "clEnqueueReadBuffer"}) {
        forget_calls();
        work();
        for (int nth = calls(function); nth > 0; --nth) {
            fail_call(function, nth, CL_OUT_OF_RESOURCES);
            EXPECT_TRUE(fails(work, {"CL_OUT_OF_RESOURCES"}, ErrorCode::Device)) << function << ' ' << nth;
            EXPECT_EQ(references(), held) << function << ' ' << nth;
        }
    }
}

}  // namespace
}  // namespace clumen::test
