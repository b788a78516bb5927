#include <cmath>

#include <clumen/base/text.h>

#include "tests/handlers/viewing.h"
#include "tests/reference/enhance.h"

namespace clumen::test {
namespace {

using enum ref::Filter;

constexpr std::array methods{"bilinear", "bicubic", "area"};

/// From sizes that grow, shrink, and do one of each.
Check scaling(const FrameFormat& input, ref::Filter filter, Size to = {45, 19}) {
    Check check = viewing(formatted("scale width={} height={} method={}", to.width, to.height,
                                    methods.at(static_cast<int>(filter))),
                          input, [=](ref::View& view, int, int) { view.scale(to.width, to.height, filter); },
                          {{2, 2}, {33, 17}, {90, 38}, {203, 45}, {131, 7}, {45, 19}});
    check.tolerance = {};
    return check;
}

Size size_after(const std::string& pipeline, const FrameFormat& output = {}) {
    const FrameFormat result = Pipeline(context(), pipeline).explain({{"gray8", 160, 90}}, output).output;
    return {result.width, result.height};
}

TEST(Scale, Bicubic) {
    EXPECT_TRUE(agrees_at_every_width(scaling({"nv12"}, Bicubic)));
    EXPECT_TRUE(agrees(scaling({"rgba"}, Bicubic)));
}

TEST(Scale, BilinearAndArea) {
    for (const ref::Filter filter : {Bilinear, Area}) {
        EXPECT_TRUE(agrees(scaling({"nv12"}, filter)));
        EXPECT_TRUE(agrees(scaling({"nv12"}, filter), Schedule{.fuse = false, .lanes = 1}));
        EXPECT_TRUE(agrees(scaling({"nv12"}, filter, {2, 2})));
    }
}

TEST(Scale, HalvesByArea) {
    for (const char* pixels : {"nv12", "i422p10"}) {
        Check check = scaling({pixels}, Area, {70, 9});
        check.sizes = {{140, 18}};
        EXPECT_TRUE(agrees(check));
        EXPECT_TRUE(agrees(check, Schedule{.lanes = 2}));
    }
}

TEST(Scale, ChromaKeepsItsSiting) {
    EXPECT_TRUE(agrees(scaling({.pixels = "nv12", .color = {.siting = ChromaSiting::TopLeft}}, Bicubic)));
}

TEST(Scale, StaysAccurateAtTheFarEndOfTheWidestFrame) {
    Check check = scaling({"gray8"}, Bicubic, {16001, 2});
    check.sizes = {{16384, 2}, {11003, 3}};
    EXPECT_TRUE(agrees(check));
}

TEST(Scale, WithOneSizeKeepsTheShapeAndWithNoneFollowsTheOutput) {
    EXPECT_THAT(size_after("scale width=64"), testing::FieldsAre(64, 36));
    EXPECT_THAT(size_after("scale width=41"), testing::FieldsAre(41, 24));
    EXPECT_THAT(size_after("scale height=180"), testing::FieldsAre(320, 180));
    EXPECT_THAT(size_after("scale", {"gray8", 50, 40}), testing::FieldsAre(50, 40));
}

TEST(Scale, DoesNotAlias) {
    // Far too fine for the output, so it should come out flat; sampled without a filter, it keeps its
    // contrast.
    const Frame stripes = paint({"gray8", 500, 300}, [](int, int x, int y) {
        return 128 + 60 * std::sin(2.3 * x) + 60 * std::sin(2.1 * y);
    });
    for (const char* method : methods) {
        const Frame small = run(formatted("scale width=27 height=17 method={}", method), stripes);
        // An area filter leaks up to 1 / (ratio * sin(f / 2)) of each wave.
        EXPECT_TRUE(same_pixels(small, flat_frame(small.format(), {128}), {8})) << method;
    }
}

TEST(Geometry, ComposesIntoOneResamplingWithTheLastFilter) {
    Check check = viewing(
        "scale width=20 height=10 method=area ! flip ! crop x=3 y=1 width=14 height=8 ! rotate ! scale "
        "width=31 height=50",
        {"gray8"},
        [](ref::View& view, int, int) {
            view.scale(20, 10, Area).flip(true, false).crop(3, 1, 14, 8).turn(1).scale(31, 50);
        },
        {{66, 40}, {203, 45}});
    check.tolerance = {};
    EXPECT_TRUE(agrees(check));
    EXPECT_TRUE(agrees(check, Schedule{.fuse = false}));
}

TEST(Geometry, ThereAndBackLosesNothing) {
    for (const char* pipeline :
         {"scale width=8 height=8 ! scale width=66 height=40", "flip ! rotate ! flip ! rotate"})
        EXPECT_TRUE(agrees({pipeline, {"nv12"}, {"nv12"}, std::identity(), rounding, {{66, 40}}}));
}

TEST(Geometry, AWindowAfterACropMirrorsAtTheCropsEdge) {
    const auto reference = [](const ref::Image& in) {
        return ref::sharpen(ref::View(ref::blur(in)).crop(5, 3, 50, 20).flip(true, false).render());
    };
    EXPECT_TRUE(agrees({"blur ! crop x=5 y=3 width=50 height=20 ! flip ! sharpen",
                        {"gray8"},
                        {"gray8"},
                        reference,
                        {},
                        {{55, 23}, {80, 41}}}));
}

}  // namespace
}  // namespace clumen::test
