#include "tests/isp/scenes.h"
#include "tests/reference/isp.h"

namespace clumen::test {
namespace {

TEST(BadPixel, FollowsItsRule) {
    EXPECT_TRUE(agrees_wide_and_narrow(
        {"bad-pixel", {"grbg12"}, {"grbg12"}, [](const ref::Image& in) { return ref::bad_pixel(in); }}));
}

double slope(int /*channel*/, int x, int y) {
    return 600 + 20 * x + 10 * y + 300 * ((x + y) % 2);
}

TEST(BadPixel, MendsHotWarmAndDeadPixelsOfEachColourAndTouchesNoOther) {
    const auto faulty = [](int channel, int x, int y) {
        const std::array faults{4095.0, 0.0, slope(channel, x, y) + 500};
        return x % 7 == 3 && y % 7 == 3 ? faults.at((x / 7 + y / 7) % 3) : slope(channel, x, y);
    };
    EXPECT_TRUE(
        same_pixels(run("bad-pixel", paint({"grbg12", 49, 42}, faulty)), paint({"grbg12", 49, 42}, slope)));
}

TEST(BadPixel, MendsAStuckPairAndOneThatIsItsOwnReflection) {
    const auto level = [](int, int x, int y) { return 600.0 + 300 * ((x + y) % 2); };
    const auto faulty = [&](int channel, int x, int y) {
        if (y == 4 && (x == 1 || x == 8 || x == 10)) return 4095.0;
        return x == 16 && (y == 8 || y == 10) ? 0 : level(channel, x, y);
    };
    EXPECT_TRUE(
        same_pixels(run("bad-pixel", paint({"grbg12", 24, 16}, faulty)), paint({"grbg12", 24, 16}, level)));
}

TEST(BadPixel, LeavesAThinLineAndAStarTwoPixelsWide) {
    const Frame input = paint({"grbg12", 40, 20}, [](int, int x, int y) {
        return x == 30 ? 3000 : 200 + 3000 * std::exp2(-std::pow(x - 10, 2) - std::pow(y - 10, 2));
    });
    EXPECT_TRUE(same_pixels(run("bad-pixel", input), input));
}

}  // namespace
}  // namespace clumen::test
