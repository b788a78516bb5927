#include <algorithm>

#include "tests/isp/scenes.h"

namespace clumen::test {
namespace {

/// Stripes of a greenish light from `darkest` to 500 codes, over a pedestal.
Frame stripes(double pedestal, double darkest) {
    return paint({"grbg10", 128, 64}, [&](int, int x, int y) {
        return pedestal + std::lerp(darkest, 500, std::floor(x / 16.0) / 7) * (x % 2 == y % 2 ? 1 : 0.5);
    });
}

/// The level taken from each frame, by what became of its last green.
std::vector<double> estimates(const std::vector<Frame>& frames) {
    Pipeline pipeline(context(), "black-level estimate=on");
    pipeline.configure(frames[0].format(), {"grbg16"});
    std::vector<double> levels;
    for (const Frame& result : run_all(pipeline, frames)) {
        const double in = ref::read_codes(frames[levels.size()])[0](126, 0);
        const double out = ref::read_codes(result)[0](126, 0) / 65535;
        levels.push_back(std::round((in - 1023 * out) / (1 - out)));
    }
    return levels;
}

TEST(BlackEstimate, FindsThePedestalUnderFlareAndWithNothingBlackInView) {
    for (const double pedestal : {0, 16, 50, 64})
        EXPECT_NEAR(estimates({stripes(pedestal, 4)})[0], pedestal, 1);
    EXPECT_EQ(estimates({stripes(0, 60)})[0], 0);
    EXPECT_EQ(estimates({stripes(64, 60)})[0], 64);
}

TEST(BlackEstimate, KeepsWhatTheDarkestFrameShowedButIgnoresBlankParts) {
    const Frame bright = stripes(50, 300);
    const Frame blank = flat_frame(bright.format(), {0});
    const Frame torn = stripes(50, 300);
    std::fill_n(torn.row(0, 32), 16 * torn.pitch(), 0);
    const auto levels = estimates({bright, blank, stripes(50, 0), torn, bright, bright, bright});
    EXPECT_EQ(levels[0], 64);
    EXPECT_EQ(levels[3], 64);
    EXPECT_EQ(levels[4], 50);
    EXPECT_EQ(levels[6], 50);
}

}  // namespace
}  // namespace clumen::test
