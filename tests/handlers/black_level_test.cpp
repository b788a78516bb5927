#include "tests/reference/geometry.h"
#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

auto subtracting(const std::vector<double>& levels, std::optional<double> white = {}) {
    return [=](const ref::Image& in) { return ref::black_level(in, levels, white); };
}

const FrameFormat with_levels{.pixels = "rggb10",
                              .sensor = {.black_level = {{40, 60, 80, 100}}, .white_level = 900}};

TEST(BlackLevel, TakesALevelForEachSite) {
    EXPECT_TRUE(agrees_at_several_widths({"black-level level=40,60.5,80,100 white=900",
                                          {"rggb10"},
                                          {"rggb10"},
                                          subtracting({40, 60.5, 80, 100}, 900),
                                          rounding}));
}

TEST(BlackLevel, SitesAreCountedFromTheTopLeftInAnyOrder) {
    EXPECT_TRUE(
        agrees({"black-level level=40,60,80,100", {"gbrg10"}, {"gbrg10"}, subtracting({40, 60, 80, 100})}));
}

TEST(BlackLevel, WhiteStaysWhiteAndLevelsMayBeFractional) {
    EXPECT_TRUE(agrees({"black-level level=16.5", {"gray8"}, {"gray16"}, subtracting({16.5}), rounding}));
}

TEST(BlackLevel, KeepsWhatFallsBelowBlackAndLeavesAlpha) {
    EXPECT_TRUE(agrees({"black-level level=30 white=200", {"rgba"}, {"rgbaf32"}, subtracting({30}, 200)}));
}

TEST(BlackLevel, ParametersBeatMetadataWhichBeatsTheDefaults) {
    EXPECT_TRUE(agrees({"black-level", {"rggb10"}, {"rggb10"}, std::identity(), rounding}));
    EXPECT_TRUE(agrees({"black-level", with_levels, {"rggb10"}, subtracting({40, 60, 80, 100}, 900)}));
    EXPECT_TRUE(agrees({"black-level level=10", with_levels, {"rggb10"}, subtracting({10}, 900)}));
    EXPECT_TRUE(
        agrees({"black-level white=700", with_levels, {"rggb10"}, subtracting({40, 60, 80, 100}, 700)}));
}

TEST(BlackLevel, MetadataFollowsItsSitesThroughGeometry) {
    const auto reference = [](const ref::Image& in) {
        return ref::View(ref::black_level(in, {40, 60, 80, 100}, 900)).flip(true, false).render();
    };
    EXPECT_TRUE(agrees({"flip ! black-level", with_levels, {"grbg10"}, reference, rounding, {{34, 6}}}));
}

TEST(BlackLevel, RefusesAWhiteThatIsNotAboveBlack) {
    EXPECT_TRUE(fails(
        [] {
            run("black-level level=500 white=500", random_frame({"rggb10", 4, 4}));
        },
        {"500"}));
}

}  // namespace
}  // namespace clumen::test
