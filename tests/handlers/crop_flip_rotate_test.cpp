#include <clumen/base/text.h>

#include "tests/handlers/viewing.h"

namespace clumen::test {
namespace {

const FrameFormat left_sited{.pixels = "nv12", .color = {.siting = ChromaSiting::Left}};

Check cropping(const FrameFormat& input, int x, int y) {
    return viewing(formatted("crop x={} y={}", x, y), input,
                   [=](ref::View& view, int width, int height) { view.crop(x, y, width - x, height - y); },
                   {{x + 2, y + 2}, {x + 3, y + 5}, {66, 18}, {203, 45}});
}

Check flipping(const FrameFormat& input, const std::string& direction) {
    return viewing("flip direction=" + direction, input, [=](ref::View& view, int, int) {
        view.flip(direction != "vertical", direction != "horizontal");
    });
}

Check turning(const FrameFormat& input, int angle) {
    return viewing(formatted("rotate angle={}", angle), input,
                   [=](ref::View& view, int, int) { view.turn((angle + 360) / 90 % 4); });
}

Check tilting(const FrameFormat& input, double angle) {
    Check check = viewing(formatted("rotate angle={}", angle), input,
                          [=](ref::View& view, int, int) { view.rotate(angle); });
    check.tolerance = {};
    return check;
}

TEST(Crop, ReachesTheEdgeUnlessGivenASize) {
    EXPECT_TRUE(agrees_at_every_width(cropping({"nv12"}, 6, 2)));
    EXPECT_TRUE(
        agrees(viewing("crop x=3 y=1 width=37 height=9", {"rgba"},
                       [](ref::View& view, int, int) { view.crop(3, 1, 37, 9); }, {{40, 10}, {67, 31}})));
}

TEST(Crop, AtAnOddOriginInterpolatesChromaToItsSiting) {
    EXPECT_TRUE(agrees(cropping({"nv12"}, 3, 1)));
    EXPECT_TRUE(agrees(cropping(left_sited, 1, 2)));
}

TEST(Crop, OutsideThePictureIsRefusedWithItsSize) {
    for (const char* pipeline : {"crop x=30 width=11", "crop y=20", "crop height=21", "crop x=39"})
        EXPECT_TRUE(fails(
            [&] {
                run(pipeline, random_frame({"gray8", 40, 20}));
            },
            {"crop", "40x20"}))
            << pipeline;
}

TEST(Flip, Yuv) {
    EXPECT_TRUE(agrees(flipping({"nv12"}, "horizontal")));
    EXPECT_TRUE(agrees(flipping({"nv12"}, "vertical")));
    EXPECT_TRUE(agrees(flipping(left_sited, "horizontal")));
}

TEST(Flip, GrayAndRgbWithItsAlpha) {
    EXPECT_TRUE(agrees_at_several_widths(flipping({"gray8"}, "both")));
    EXPECT_TRUE(agrees(flipping({"rgba"}, "both")));
}

TEST(Rotate, ByQuarterTurnsClockwise) {
    EXPECT_TRUE(agrees_at_every_width(turning({"gray8"}, 90)));
    EXPECT_TRUE(agrees(turning({"nv12"}, 90)));
    for (const int angle : {0, 180, 270, -90}) EXPECT_TRUE(agrees(turning({"gray8"}, angle)));
}

TEST(Rotate, ClockwiseBringsTheBottomLeftToTheTopLeft) {
    const Frame digits = paint({"gray8", 3, 2}, [](int, int x, int y) { return 1 + 3 * y + x; });
    EXPECT_THAT(ref::read_codes(run("rotate", digits))[0].samples, testing::ElementsAre(4, 1, 5, 2, 6, 3));
}

TEST(Rotate, AQuarterTurnSwapsThePixelAspect) {
    const Frame wide = random_frame({.pixels = "gray8", .width = 8, .height = 4, .pixel_aspect = {4, 3}});
    EXPECT_EQ(run("rotate", wide).format().pixel_aspect, (Rational{3, 4}));
}

TEST(Rotate, AQuarterTurnResamplesChromaThatIsHalvedOneWay) {
    EXPECT_TRUE(agrees(turning({"i422"}, 90)));
}

TEST(Rotate, OtherAnglesLeaveTheCornersBlackAndTransparent) {
    EXPECT_TRUE(agrees(tilting({"rgba"}, 30)));
    EXPECT_TRUE(agrees(tilting({"nv12"}, -100.5)));
    EXPECT_TRUE(agrees_at_every_width(tilting({"gray8"}, 7)));
}

TEST(Geometry, CopiesAMosaicExactlyAndRenamesItsOrder) {
    for (Check check : {cropping({"rggb10"}, 1, 0), cropping({"rggb10"}, 2, 3), flipping({"rggb10"}, "both"),
                        turning({"rggb10"}, 90)}) {
        for (const Size size : {Size{34, 10}, Size{35, 8}}) {
            const ref::Image moved =
                check.reference(ref::decode(random_frame({"rggb10", size.width, size.height})));
            check.output = {PixelFormat(moved.order + "10")};
            check.sizes = {size};
            EXPECT_TRUE(agrees(check));
            const PlanSummary plan =
                Pipeline(context(), check.pipeline).explain({{"rggb10", size.width, size.height}});
            EXPECT_EQ(plan.output.pixels.name(), check.output.pixels.name()) << check.pipeline;
        }
    }
}

TEST(Geometry, RefersToThePictureAsDisplayed) {
    for (int index = 0; index < 8; ++index) {
        const FrameFormat stored{
            .pixels = "gray8", .width = 9, .height = 6, .orientation = {index % 4, index >= 4}};
        const auto steps = [&](ref::View& view, int, int) {
            view.flip(index >= 4, false).turn(index % 4).crop(1, 0, 4, 5);
        };
        const Check check = viewing("crop x=1 width=4 height=5", stored, steps, {{9, 6}, {40, 33}});
        EXPECT_TRUE(agrees(check)) << index;
        EXPECT_EQ(Pipeline(context(), check.pipeline).explain({stored}).output.orientation, Orientation{});
    }
}

TEST(Geometry, AnEmptyPipelineTurnsItsInputUpright) {
    const FrameFormat stored{.pixels = "nv12", .orientation = {1}};
    EXPECT_TRUE(agrees(viewing("", stored, [](ref::View& view, int, int) { view.turn(1); })));
}

}  // namespace
}  // namespace clumen::test
