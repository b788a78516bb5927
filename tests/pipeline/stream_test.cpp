#include "tests/pipeline/stream.h"

#include <future>
#include <set>
#include <thread>

namespace clumen::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(Stream, FramesKeepTheirOrderTimeAndMetadata) {
    std::vector<Frame> inputs;
    for (int index = 0; index < 20; ++index) {
        Frame& input = inputs.emplace_back(frame(index));
        if (index == 7) continue;
        input.timestamp = 40ms * (index ^ 1);
        input.duration = 1ms * index;
        input.metadata["exposure"] = {0.5, 1.0 * index};
    }
    const auto results = run_all(pipeline, inputs);
    ASSERT_EQ(results.size(), inputs.size());
    for (int index = 0; index < 20; ++index) {
        EXPECT_EQ(code_of(results[index]), index + 51);
        EXPECT_EQ(results[index].timestamp, inputs[index].timestamp);
        EXPECT_EQ(results[index].duration, inputs[index].duration);
        EXPECT_EQ(results[index].metadata, inputs[index].metadata);
    }
}

// One that joins these needs its own TenFramesInGiveTenOutWithTheirTimes.
TEST_F(Stream, OnlyAnalysisAndStabilisationHoldFramesBack) {
    const Registry registry = Registry::built_in();
    std::set<std::string> holders;
    for (const HandlerInfo& handler : registry.handlers()) {
        for (const char* pixels : {"nv12", "rggb10"}) {
            int latency = 0;
            try {
                latency = Pipeline(context(), handler.name).explain({{pixels, 128, 64}}).latency;
            } catch (const Error&) {
                continue;  // It needs a file, further inputs or other pixels.
            }
            if (latency > 0) holders.insert(handler.name);
        }
    }
    EXPECT_THAT(holders, testing::Contains("stabilize"));
    EXPECT_THAT(holders, testing::IsSubsetOf({"analyze", "overlay", "stabilize"}));
}

TEST_F(Stream, PullGivesNothingWhenNothingCanCome) {
    EXPECT_FALSE(pipeline.pull());
    EXPECT_FALSE(pipeline.try_pull());
    EXPECT_THAT(pipeline.drain(), IsEmpty());
    pipeline.push(frame(1));
    EXPECT_EQ(code_of(pipeline.pull()), 52);
    EXPECT_FALSE(pipeline.pull());
}

TEST_F(Stream, TryPullNeverWaitsAndAFrameIsReadOnlyOnceItIsReady) {
    Gate gate;
    Frame late = frame(0);
    late.ready = gate.event();
    pipeline.push(late);
    EXPECT_FALSE(pipeline.try_pull());
    ref::write_codes(ref::read_codes(frame(9)), late);
    gate.open();
    std::optional<Frame> result;
    while (!(result = pipeline.try_pull())) std::this_thread::yield();
    EXPECT_EQ(code_of(result), 60);
}

TEST_F(Stream, PushWaitsWhileTheDeviceHasItsFillOfFrames) {
    pipeline = start({.frames_in_flight = 2});
    Gate gate;
    Frame late = frame(1);
    late.ready = gate.event();
    pipeline.push(late);
    pipeline.push(frame(2));
    auto third = std::async(std::launch::async, [&] { pipeline.push(frame(3)); });
    EXPECT_EQ(third.wait_for(50ms), std::future_status::timeout);
    gate.open();
    third.get();
    EXPECT_THAT(codes_of(pipeline.drain()), ElementsAre(52, 53, 54));
}

TEST_F(Stream, DrainGivesWhatWasNotPulledAndFlushDropsIt) {
    for (const int code : {1, 2, 3}) pipeline.push(frame(code));
    EXPECT_EQ(code_of(pipeline.pull()), 52);
    EXPECT_THAT(codes_of(pipeline.drain()), ElementsAre(53, 54));
    for (const int code : {4, 5}) pipeline.push(frame(code));
    pipeline.flush();
    EXPECT_FALSE(pipeline.pull());
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(6)})), ElementsAre(57));
}

TEST_F(Stream, OneThreadPullsWhileAnotherPushes) {
    constexpr int count = 600;
    const auto pusher = std::async(std::launch::async, [&] {
        for (int index = 0; index < count; ++index) pipeline.push(frame(index % 200));
    });
    for (int index = 0; index < count;) {
        const bool ended = pusher.wait_for(0s) == std::future_status::ready;
        const auto result = pipeline.pull();
        ASSERT_TRUE(result || !ended) << "frame " << index << " never came";
        if (!result) continue;
        ASSERT_EQ(code_of(result), index++ % 200 + 51);
    }
}

TEST_F(Stream, TenThreadsOnOneContextGetTheirOwnResults) {
    in_parallel(10, [](int thread) {
        Pipeline own = start();
        own.set("adjust", "brightness", thread / 255.0);
        EXPECT_THAT(codes_of(run_all(own, std::vector(30, frame(20 * thread)))),
                    testing::ElementsAreArray(std::vector(30, 21 * thread)));
    });
}

TEST_F(Stream, AWrongFrameIsRefusedAndTheStreamGoesOn) {
    pipeline.push(frame(1));
    EXPECT_TRUE(fails([&] { pipeline.push(frame(2, {"gray8", 40, 10})); }, {"40x10", "38x10"}));
    EXPECT_TRUE(fails([&] { pipeline.push(frame(2, {"gray16", 38, 10})); }, {"gray16", "gray8"}));
    EXPECT_TRUE(fails([&] { pipeline.push(frame(2), frame(0, {"gray8", 38, 8})); }, {"38x8", "38x10"}));
    EXPECT_TRUE(fails([&] { pipeline.push(Frame()); }, {}));
    EXPECT_TRUE(fails([&] { pipeline.push(std::vector{frame(2), frame(2)}); }, {}));
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(3)})), ElementsAre(52, 54));
}

TEST_F(Stream, NeedsConfiguringFirst) {
    Pipeline idle(context(), description);
    EXPECT_TRUE(fails([&] { idle.push(frame(1)); }, {"configure"}));
    EXPECT_TRUE(fails([&] { idle.acquire_input(); }, {"configure"}));
}

TEST_F(Stream, ProfilesOnlyWhenAsked) {
    run_all(pipeline, {frame(1)});
    EXPECT_THAT(pipeline.profile(), IsEmpty());
    pipeline = start({.profile = true});
    run_all(pipeline, {frame(1), frame(2), frame(3)});
    std::vector<StepTime> kernels = pipeline.profile();
    std::erase_if(kernels, [](const StepTime& step) { return !step.is_kernel; });
    ASSERT_EQ(kernels.size(), 1);
    EXPECT_EQ(kernels[0].name, pipeline.plan().steps.at(0).name);
    EXPECT_EQ(kernels[0].frames, 3);
    EXPECT_GT(kernels[0].total_ms, kernels[0].last_ms);
}

}  // namespace
}  // namespace clumen::test
