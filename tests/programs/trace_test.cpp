#include <clumen/pipeline/prewarm.h>

#include "tests/pipeline/stream.h"
#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class Traced : public Stream {
protected:
    static Ref<CLContext> watched(const Diagnostics& diagnostics) {
        return CLContext::create(context()->device(), ProgramCache(), diagnostics);
    }

    std::vector<Span> spans(Span::Kind kind) const {
        std::vector<Span> found = trace->spans();
        std::erase_if(found, [&](const Span& span) { return span.kind != kind; });
        return found;
    }

    Ref<Trace> trace = make_ref<Trace>();
};

TEST_F(Traced, APipelineShowsEachFramesKernelBetweenItsTransfers) {
    pipeline = start({}, watched({trace}));
    run_all(pipeline, {frame(1), frame(2)});
    const auto kernels = spans(Span::Kind::Kernel);
    const auto transfers = spans(Span::Kind::Copy);
    ASSERT_THAT(kernels, ElementsAre(Field(&Span::label, "frame 0"), Field(&Span::label, "frame 1")));
    EXPECT_EQ(kernels[0].name, pipeline.plan().steps.at(0).name);
    EXPECT_GT(kernels[0].duration.count(), 0);
    ASSERT_EQ(transfers.size(), 4);
    EXPECT_EQ(transfers.front().name, "upload");
    EXPECT_GE(transfers.front().bytes, gray.width * gray.height);
    EXPECT_LE(transfers.front().start, kernels.front().start);
    EXPECT_EQ(transfers.back().name, "download");
    EXPECT_GE(transfers.back().start, kernels.back().start + kernels.back().duration);
}

TEST_F(Traced, ACompileAndALoadAreToldApart) {
    const TemporaryFolder folder;
    for (int run = 0; run < 2; ++run)
        CLContext::create(context()->device(), ProgramCache(folder.path()), {trace})->program(adder_source);
    EXPECT_THAT(trace->spans(),
                ElementsAre(Field(&Span::kind, Span::Kind::Compile), Field(&Span::kind, Span::Kind::Load)));
    EXPECT_THAT(trace->spans(), testing::Each(Field(&Span::name, "add")));
}

TEST_F(Traced, AnUnfinishedCommandIsNotWaitedForAndAFullTraceOnlyCounts) {
    trace = make_ref<Trace>(2);
    const auto queue =
        make_ref<CLCommandQueue>(context()->native(), *context()->device(), false, Diagnostics{trace});
    const CLBuffer buffer = context()->create_buffer(64, "bytes");
    Gate gate;
    for (int count = 0; count < 5; ++count) queue->zero(buffer, 64, std::array{gate.event()});
    EXPECT_THAT(trace->spans(), IsEmpty());
    gate.open();
    queue->finish();
    EXPECT_EQ(trace->spans().size(), 2);
    EXPECT_EQ(trace->dropped(), 3);
}

TEST_F(Traced, DebugModeAnnouncesALaunchAndWaitsForIt) {
    std::vector<std::string> told;
    std::vector<size_t> ended;
    const auto note = [&](std::string_view launch) {
        told.emplace_back(launch);
        ended.push_back(spans(Span::Kind::Kernel).size());
    };
    pipeline = start({}, watched({trace, true, note}));
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(1)})), ElementsAre(52));
    EXPECT_THAT(told, ElementsAre(testing::HasSubstr("(frame 0)"), ""));
    EXPECT_THAT(ended, ElementsAre(0, 1));
}

TEST_F(Traced, PrewarmingLaunchesAndLeavesNoFrame) {
    pipeline = start({}, watched({trace}));
    prewarm(pipeline);
    EXPECT_EQ(spans(Span::Kind::Kernel).size(), 1);
    EXPECT_THAT(codes_of(run_all(pipeline, {frame(1)})), ElementsAre(52));
}

}  // namespace
}  // namespace clumen::test
