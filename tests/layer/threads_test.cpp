// Threads that share a context and a pipeline, for ThreadSanitizer to watch.
#include <atomic>

#include "tests/layer/fixture.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using Threads = Layered;

TEST_F(Threads, PushPullAndSetOnPipelinesOfOneContext) {
    constexpr int frames = 200;
    const Ref<CLContext> shared = CLContext::create();
    in_parallel(2, [&](int which) {
        Pipeline pipeline(shared, "white-balance r=2");
        pipeline.configure(FrameFormat{"rggb8", 32, 16});
        const int green = 50 + which;
        std::atomic<int> pulled = 0;
        in_parallel(3, [&](int role) {
            if (role == 0) {
                for (int index = 0; index < frames; ++index)
                    pipeline.push(flat_frame({"rggb8", 32, 16}, {1.0 * green}));
                pipeline.end_stream();
            } else if (role == 1) {
                for (; const auto result = pipeline.pull_or_end(); ++pulled)
                    EXPECT_EQ(result->data()[1], green);
            } else {
                for (int index = 0; index < frames; ++index) {
                    pipeline.set("white-balance", "b", index % 10 ? Value(1.0 + index % 3) : Value());
                    pipeline.plan();
                }
            }
        });
        EXPECT_EQ(pulled, frames);
    });
}

}  // namespace
}  // namespace clumen::test
