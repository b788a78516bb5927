// The stages in examples/, against their formulas.
#include <cmath>
#include <numbers>

#include "tests/compiler/custom.h"
#include "tests/user/user_file.h"

namespace clumen::test {
namespace {

TEST(ExampleStages, VignetteDarkensByTheSquareOfTheDistance) {
    const Frame in = random_frame({"gray8", 67, 41});
    for (const int lanes : {1, 16}) {
        const Frame out = run(example("vignette.cl") + " strength=0.8", in, {"gray8"}, {.lanes = lanes});
        EXPECT_TRUE(gray_equals(out, [&](int x, int y) {
            return gray_at(in, x, y) *
                   (1 - 0.8 * (std::pow(x - 33, 2) + std::pow(y - 20, 2)) / (33 * 33 + 20 * 20));
        }));
    }
}

TEST(ExampleStages, VignetteAddsNoKernelToTheBasicChain) {
    const Pipeline pipeline(context(),
                            "black-level level=64 ! white-balance r=2 ! demosaic ! color-matrix ! " +
                                example("vignette.cl") + " ! gamma");
    const PlanSummary plan = pipeline.explain({{"rggb10", 3840, 2160}}, {"nv12"});
    EXPECT_EQ(kernel_sources(plan).size(), 1U);
    EXPECT_THAT(plan.steps.back().stages, testing::Contains("vignette.cl"));
}

TEST(ExampleStages, EdgesIsSobelsMagnitudeUpToTheBorders) {
    for (const auto& [width, height] : awkward_sizes()) {
        const Frame in = random_frame({"gray8", width, height});
        const auto sobel = [&](int x, int y) {
            double across = 0;
            double down = 0;
            for (int d = -1; d <= 1; ++d) {
                across += (2 - d * d) * (gray_at(in, x + 1, y + d) - gray_at(in, x - 1, y + d));
                down += (2 - d * d) * (gray_at(in, x + d, y + 1) - gray_at(in, x + d, y - 1));
            }
            return 0.125 * std::hypot(across, down);
        };
        for (const Schedule& schedule : {Schedule{}, Schedule{.windows = WindowMode::Tile, .lanes = 1}})
            EXPECT_TRUE(gray_equals(run(example("edges.cl") + " gain=0.5", in, {}, schedule), sobel));
    }
}

TEST(ExampleStages, SwirlTurnsTheMiddleAndComposesWithAFlip) {
    // Any sound filter gives a ramp back, so each pixel shows where it came from.
    const Frame in = gray_frame({101, 81}, [](int x, int y) { return x + y; });
    Pipeline pipeline(context(), example("swirl.cl") + " angle=60 ! flip");
    pipeline.configure(in.format());
    EXPECT_EQ(pipeline.plan().steps.size(), 1U);
    const Frame out = run_all(pipeline, {in}).at(0);
    for (int y = 4; y < 77; ++y) {
        for (int x = 4; x < 97; ++x) {
            const double dx = 50 - x;
            const double dy = y - 40;
            const double turn =
                std::numbers::pi / 3 * std::pow(std::max(1 - std::hypot(dx, dy) / 40, 0.0), 2);
            ASSERT_NEAR(gray_at(out, x, y), 90 + std::cos(turn) * (dx + dy) + std::sin(turn) * (dy - dx),
                        0.65);
        }
    }
}

TEST(ExampleStages, PixelateRunsAsAPassWithALiveCell) {
    const Frame in = random_frame({"gray8", 45, 23});
    Pipeline pipeline(context(), example("pixelate.cl"));
    pipeline.configure(in.format(), {"gray8"});
    for (const int cell : {4, 7}) {
        pipeline.set("kernel", "cell", 1.0 * cell);
        EXPECT_TRUE(gray_equals(run_all(pipeline, {in}).at(0), [&](int x, int y) {
            return gray_at(in, std::min(x / cell * cell + cell / 2, 44),
                           std::min(y / cell * cell + cell / 2, 22));
        }));
    }
}

}  // namespace
}  // namespace clumen::test
