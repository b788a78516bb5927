// The short cuts on the way out: saturating packs, and stores that pass the cache.
#include "tests/support/run.h"

namespace clumen::test {
namespace {

TEST(Stores, ClipValuesFarBeyondTheIntegers) {
    constexpr std::array far{3e9, -3e9, 1e30, -1e30, 300.0, -300.0, 0.5};
    const Frame input = paint({"rgbaf32", 67, 4},
                              [&](int channel, int x, int y) { return far[(channel + x + y) % far.size()]; });
    for (const char* pixels : {"rgba", "rgb", "rgb48"})
        EXPECT_TRUE(matches(run("", input, {pixels}), ref::decode(input), {pixels}, rounding)) << pixels;
}

TEST(Stores, FillALargeFrameWhereverItsRowsStart) {
    const Frame input = random_frame({"rgba", 1056, 1000});
    Pipeline pipeline(context(), "");
    const FrameFormat output = pipeline.configure(input.format(), {"bgra"});
    for (const int padding : {0, 16, 33}) {
        const Frame target = poisoned_frame(output, padding);
        pipeline.push(input, target);
        pipeline.drain();
        EXPECT_TRUE(matches(target, ref::decode(input), {"bgra"}, rounding)) << padding;
        EXPECT_TRUE(only_pixels_written(target)) << padding;
    }
}

}  // namespace
}  // namespace clumen::test
