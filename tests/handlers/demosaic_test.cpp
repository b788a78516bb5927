#include <clumen/base/text.h>

#include "tests/reference/directional.h"
#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

Check demosaicing(ref::Demosaic method, PixelFormat input = "rggb10") {
    return {method == ref::Demosaic::Malvar ? "demosaic method=malvar" : "demosaic method=bilinear",
            {input},
            {"rgba"},
            [=](const ref::Image& in) { return ref::demosaic(in, method); },
            rounding};
}

TEST(Demosaic, Malvar) {
    EXPECT_TRUE(agrees_at_several_widths(demosaicing(ref::Demosaic::Malvar)));
    EXPECT_TRUE(agrees_in_every_window_mode(demosaicing(ref::Demosaic::Malvar)));
}

TEST(Demosaic, Bilinear) {
    EXPECT_TRUE(agrees_at_several_widths(demosaicing(ref::Demosaic::Bilinear)));
    EXPECT_TRUE(agrees_in_every_window_mode(demosaicing(ref::Demosaic::Bilinear)));
}

Check directional(bool best, PixelFormat input) {
    return {best ? "demosaic method=best" : "demosaic method=directional",
            {input},
            {"rgba"},
            [=](const ref::Image& in) { return ref::demosaic_directionally(in, best); },
            {0.6}};
}

TEST(Demosaic, Directional) {
    EXPECT_TRUE(agrees(directional(false, "rggb10")));
    EXPECT_TRUE(agrees(directional(false, "gbrg10"), Schedule{.lanes = 1}));
}

TEST(Demosaic, Best) {
    EXPECT_TRUE(agrees(directional(true, "grbg10")));
    EXPECT_TRUE(agrees(directional(true, "bggr10"), Schedule{.lanes = 1}));
}

TEST(Demosaic, KeepsItsOvershoot) {
    Check check = demosaicing(ref::Demosaic::Malvar);
    check.output = {"rgbaf32"};
    check.tolerance = {0.01};
    EXPECT_TRUE(agrees(check));
}

TEST(Demosaic, TakesEveryOrder) {
    for (const char* pixels : {"grbg10", "gbrg10", "bggr10"})
        EXPECT_TRUE(agrees(demosaicing(ref::Demosaic::Malvar, pixels)));
}

TEST(Demosaic, MalvarIsTheDefaultAndWhatThePlannerPutsIn) {
    Check check = demosaicing(ref::Demosaic::Malvar);
    for (const char* pipeline : {"demosaic", ""}) {
        check.pipeline = pipeline;
        EXPECT_TRUE(agrees(check));
    }
}

Frame red_mosaic(const std::string& order) {
    return paint({PixelFormat(order + "10"), 14, 10},
                 [&](int, int x, int y) { return order[y % 2 * 2 + x % 2] == 'r' ? 1023 : 0; });
}

testing::AssertionResult comes_out_red(const std::string& pipeline, const Frame& mosaic) {
    const Frame result = run(pipeline, mosaic, {"rgba"});
    return same_pixels(result, flat_frame(result.format(), {255, 0, 0, 255}));
}

TEST(Demosaic, APureRedMosaicComesOutRedInEachOrder) {
    for (const char* order : {"rggb", "grbg", "gbrg", "bggr"})
        EXPECT_TRUE(comes_out_red("demosaic", red_mosaic(order))) << order;
}

TEST(Demosaic, RedStaysRedAfterGeometry) {
    for (const char* geometry : {"flip", "flip direction=vertical", "crop x=1 y=1", "rotate"})
        EXPECT_TRUE(comes_out_red(formatted("{} ! demosaic", geometry), red_mosaic("rggb"))) << geometry;
}

}  // namespace
}  // namespace clumen::test
