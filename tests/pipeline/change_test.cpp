#include <atomic>
#include <cmath>

#include "tests/pipeline/stream.h"
#include "tests/reference/enhance.h"
#include "tests/support/cl_calls.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

using Change = Stream;

TEST_F(Change, ALiveParameterHoldsFromTheNextFrameEvenWithOthersInFlight) {
    Gate gate;
    Frame late = frame(10);
    late.ready = gate.event();
    pipeline.push(late);
    pipeline.set("adjust", "brightness", 0.4);
    pipeline.push(frame(10));
    pipeline.set("adjust", "brightness", "0");
    pipeline.push(frame(10));
    gate.open();
    EXPECT_THAT(codes_of(pipeline.drain()), ElementsAre(61, 112, 10));
}

TEST_F(Change, AFrameNeverGetsHalfOfAChangeMadeOnAnotherThread) {
    std::atomic<bool> done = false;
    std::vector<Frame> results;
    in_parallel(2, [&](int thread) {
        if (thread == 0) {
            for (int turn = 0; !done; ++turn) pipeline.set("adjust", "brightness", turn % 2 ? 0.2 : 0.4);
            return;
        }
        EXPECT_NO_THROW(results = run_all(pipeline, std::vector(100, frame(10))));
        done = true;
    });
    EXPECT_EQ(results.size(), 100);
    EXPECT_THAT(codes_of(results), testing::Each(testing::AnyOf(61, 112)));
}

TEST_F(Change, ParametersSetTogetherLandOnOneFrame) {
    Pipeline pair(context(), "adjust name=up ! adjust name=down");
    ASSERT_EQ(pair.links().size(), 2U);
    EXPECT_EQ(pair.links()[1].label, "down");
    EXPECT_EQ(pair.links()[1].handler, pair.handler("down"));
    pair.configure(gray);
    EXPECT_TRUE(fails(
        [&] {
            pair.set({{"up", "brightness", 0.2}, {"down", "brightness", 99.0}});
        },
        {"brightness=99"}));
    EXPECT_THAT(codes_of(run_all(pair, {frame(10)})), ElementsAre(10));

    std::atomic<bool> done = false;
    std::vector<Frame> results;
    in_parallel(2, [&](int thread) {
        for (int turn = 0; thread == 0 && !done; ++turn)
            pair.set({{"up", "brightness", turn % 2 * 0.2}, {"down", "brightness", turn % 2 * -0.2}});
        if (thread == 0) return;
        EXPECT_NO_THROW(results = run_all(pair, std::vector(200, frame(10))));
        done = true;
    });
    EXPECT_EQ(codes_of(results), std::vector(200, 10));
}

TEST_F(Change, LiveValuesSizesStridesMatricesAndRangesBuildNoProgram) {
    // A new context has loaded nothing yet.
    Pipeline isp(CLContext::create(context()->device()),
                 "isp black-level.level=64 white-balance.r=2 adjust=on sharpen=on");
    const FrameFormat raw{"rggb10", 1920, 1080};
    cl_calls.reset();
    isp.configure(raw, {"nv12"});
    run_all(isp, {random_frame(raw)});
    ASSERT_GT(cl_calls.programs_built, 0);

    cl_calls.reset();
    const std::vector<std::pair<const char*, const char*>> changes{{"black-level.level", "60,61,62,63"},
                                                                   {"black-level.white", "1000"},
                                                                   {"white-balance.r", "1"},
                                                                   {"white-balance.b", "1.7"},
                                                                   {"color-matrix.m", "1,0,0,0,1,0,0,0,1"},
                                                                   {"adjust.hue", "20"},
                                                                   {"sharpen.amount", "0"}};
    for (const auto& [name, value] : changes) isp.set("isp", name, value);
    for (const Size size : {Size{2, 2}, Size{321, 241}, Size{1282, 722}}) {
        const FrameFormat other{"rggb10", size.width, size.height};
        isp.configure(other, {.pixels = "nv12", .color = {.range = Range::Full}});
        run_all(isp, {random_frame(other), random_frame(other, 1, 7)});
    }
    EXPECT_EQ(cl_calls.programs_built, 0);
}

TEST_F(Change, AStructuralParameterRebuildsBetweenTwoFrames) {
    const Frame input = random_frame(gray);
    Pipeline blur(context(), "blur sigma=0.3");
    blur.configure(gray);
    blur.push(input);
    blur.set("blur", "sigma", 3.5);
    const auto results = run_all(blur, {input});
    ASSERT_EQ(results.size(), 2);
    EXPECT_TRUE(matches(results[0], ref::blur(ref::decode(input), 0.3), {"gray8"}));
    EXPECT_TRUE(matches(results[1], ref::blur(ref::decode(input), 3.5), {"gray8"}));
}

TEST_F(Change, AStructuralParameterMayChangeTheOutputsSize) {
    Pipeline crop(context(), "crop width=20");
    crop.configure(gray);
    crop.push(frame(1));
    crop.set("crop", "width", 30.0);
    const auto results = run_all(crop, {frame(2)});
    ASSERT_THAT(codes_of(results), ElementsAre(1, 2));
    EXPECT_EQ(results[0].format().width, 20);
    EXPECT_EQ(results[1].format().width, 30);
}

TEST_F(Change, ARefusedValueLeavesTheOldOne) {
    EXPECT_TRUE(fails([&] { pipeline.set("adjust", "brightness", 1e9); }, {"brightness"}));
    EXPECT_TRUE(fails([&] { pipeline.set("adjust", "brightness", NAN); }, {"brightness"}));
    EXPECT_TRUE(fails([&] { pipeline.set("adjust", "brightnes", 0.0); }, {"did you mean 'brightness'?"}));
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(1)})), ElementsAre(52));
}

TEST_F(Change, ConfiguringInMidStreamKeepsTheFramesUnderWay) {
    const FrameFormat larger{"gray8", 100, 51};
    for (const int code : {1, 2}) pipeline.push(frame(code));
    EXPECT_EQ(pipeline.configure(larger).width, 100);
    EXPECT_EQ(pipeline.acquire_input().format().width, 100);
    const auto results = run_all(pipeline, {frame(3, larger)});
    ASSERT_THAT(codes_of(results), ElementsAre(52, 53, 54));
    EXPECT_EQ(results[1].format().width, 38);
    EXPECT_EQ(results[2].format().width, 100);
}

TEST_F(Change, AFailedConfigureAndAnExplanationLeaveThePipelineAsItWas) {
    pipeline.push(frame(1));
    EXPECT_TRUE(fails([&] { pipeline.configure(FrameFormat{"gray8", 1, 10}); }, {"1x10"}));
    EXPECT_EQ(pipeline.explain({{"nv12", 64, 48}}).output.width, 64);
    EXPECT_EQ(pipeline.plan().output.width, 38);
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(2)})), ElementsAre(52, 53));
}

}  // namespace
}  // namespace clumen::test
