// A stream's edges: its end as another thread sees it, and calls that must not break it.
#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

const FrameFormat gray{"gray8", 24, 8};

Picture two_ahead(Graph& graph, Picture picture) {
    picture.planes = {graph.at_frame(picture.planes[0], 2)};
    return picture;
}

TEST(Lifecycle, APullingThreadGetsEveryFrameAndThenTheEnd) {
    Pipeline pipeline(context(), "custom", {}, with_custom(two_ahead));
    pipeline.configure(gray);
    std::vector<double> codes;
    in_parallel(2, [&](int role) {
        if (role == 0) {
            while (const auto frame = pipeline.pull_or_end()) codes.push_back(gray_at(*frame, 0, 0));
            return;
        }
        for (int n = 0; n < 5; ++n) pipeline.push(flat_frame(gray, {10.0 * n}));
        pipeline.end_stream();
    });
    EXPECT_THAT(codes, ElementsAre(20, 30, 40, 40, 40));
}

TEST(Lifecycle, UnsettingABadStructuralValueMendsTheStream) {
    Pipeline pipeline(context(), "crop");
    pipeline.configure(gray);
    const Frame in = random_frame(gray);
    pipeline.set("crop", "width", 99.0);
    EXPECT_TRUE(fails([&] { pipeline.push(in); }, {"reaches outside"}));
    pipeline.set("crop", "width", {});
    EXPECT_TRUE(same_pixels(run_all(pipeline, {in}).at(0), in));
}

TEST(Lifecycle, AFrameCannotBeItsOwnDestination) {
    Pipeline pipeline(context(), "");
    pipeline.configure(gray);
    const Frame in = random_frame(gray);
    EXPECT_TRUE(fails([&] { pipeline.push(in, in); }, {"overlaps"}));
}

}  // namespace
}  // namespace clumen::test
