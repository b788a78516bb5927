#include "tests/reference/sensor.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

/// No symmetry, so rows taken for columns show.
constexpr ref::Matrix matrix{1.5, -0.4, -0.1, -0.25, 1.3, 0.05, 0.15, -0.6, 1.2};
const std::string with_matrix = "color-matrix m=1.5,-0.4,-0.1,-0.25,1.3,0.05,0.15,-0.6,1.2";

ref::Image corrected(const ref::Image& in) {
    return ref::color_matrix(in, matrix);
}

const FrameFormat linear_rgba{.pixels = "rgba", .color = {.transfer = {Transfer::Linear}}};

TEST(ColorMatrix, TakesNineValuesByRows) {
    EXPECT_TRUE(agrees_at_several_widths({with_matrix, linear_rgba, {"rgba"}, corrected, rounding}));
}

TEST(ColorMatrix, WorksInLinearLightAndRestoresTheCurve) {
    EXPECT_TRUE(agrees({with_matrix, {"rgba"}, {"rgba"}, corrected}));
    EXPECT_TRUE(agrees({with_matrix, {"nv12"}, {"nv12"}, corrected}));
}

TEST(ColorMatrix, DevelopsAMosaicFirst) {
    EXPECT_TRUE(agrees({with_matrix, {"rggb10"}, {"rgba"}, corrected}));
}

TEST(ColorMatrix, UnsetItIsTheInputsOwnOrTheIdentity) {
    FrameFormat tagged = linear_rgba;
    tagged.sensor.color_matrix = matrix;
    EXPECT_TRUE(agrees({"color-matrix", tagged, {"rgba"}, corrected}));
    EXPECT_TRUE(agrees({"color-matrix", linear_rgba, {"rgba"}}));
    EXPECT_TRUE(agrees({"color-matrix m=1,0,0,0,1,0,0,0,1", tagged, {"rgba"}}));
}

}  // namespace
}  // namespace clumen::test
