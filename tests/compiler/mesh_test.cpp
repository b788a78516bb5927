// Smooth maps, which go through a mesh.
#include <cmath>

#include <clumen/base/text.h>

#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

/// A barrel, which has a picture only within a circle, and jumps sideways in its lower part.
constexpr const char* barrel_source = R"(
INLINE floatv4 barrel(floatv4 place, Here at, Coefficients k) {
    const floatv x = place.x - 100.0f, y = place.y - 60.0f, radius2 = x * x + y * y;
    const floatv gain = 0.9f + radius2 * k[0] * 1e-5f, seen = radius2 < 8800.3f ? (floatv)1.0f : (floatv)0.0f;
    const floatv jump = place.y > 90.2f ? (floatv)7.0f : (floatv)0.0f;
    return (floatv4){100.0f + x * gain + jump, 60.0f + y * gain, seen, seen};
})";

Registry with_barrel(bool smooth) {
    return with_custom([=](Graph& graph, Picture picture) {
        Stage map = stage_of("barrel", barrel_source, {});
        map.coefficients = amount_coefficient();
        Warp warp{.width = picture.width, .height = picture.height, .map = map, .smooth = smooth};
        return graph.warp(std::move(picture), std::move(warp));
    });
}

TEST(Mesh, FollowsTheMapToItsEdgesAndAcrossAJump) {
    // Its steepest slope is 30 codes a pixel, so one code is 0.03 of a pixel.
    const Frame in = paint({"nv12", 201, 121}, [](int plane, int x, int y) {
        return 128 + 50 * std::sin(0.6 * x + plane) + 50 * std::sin(0.6 * y);
    });
    for (const char* chain : {"custom amount=0.5", "custom amount=4"}) {
        const Frame exact = run(chain, in, {}, {}, with_barrel(false));
        for (const Schedule& schedule : {Schedule{}, Schedule{.fuse = false, .lanes = 1}})
            EXPECT_TRUE(same_pixels(run(chain, in, {}, schedule, with_barrel(true)), exact, {2})) << chain;
    }
}

TEST(Mesh, IsWorkedOutAgainOnlyWhenTheMapChanges) {
    const Frame in = random_frame({"nv12", 201, 121});
    Pipeline pipeline(context(), "custom", {.profile = true}, with_barrel(true));
    pipeline.configure(in.format());
    const auto mesh_runs = [&] {
        for (const StepTime& step : pipeline.profile())
            if (step.name.ends_with("mesh")) return step.frames;
        return size_t{0};
    };
    const auto runs_mesh = [&](double amount) {
        const size_t before = mesh_runs();
        pipeline.set("custom", "amount", amount);
        pipeline.push(in);
        const Frame fresh = run(formatted("custom amount={}", amount), in, {}, {}, with_barrel(true));
        EXPECT_TRUE(same_pixels(pipeline.pull().value(), fresh));
        return mesh_runs() != before;
    };
    EXPECT_TRUE(runs_mesh(1));
    EXPECT_FALSE(runs_mesh(1));
    EXPECT_TRUE(runs_mesh(3));
    EXPECT_FALSE(runs_mesh(3));
}

TEST(Mesh, AddsOneSmallKernel) {
    const auto steps = [](bool smooth) {
        return Pipeline(context(), "custom ! flip", {}, with_barrel(smooth))
            .explain({{"nv12", 1920, 1080}})
            .steps.size();
    };
    EXPECT_EQ(steps(false), 1U);
    EXPECT_EQ(steps(true), 2U);
}

}  // namespace
}  // namespace clumen::test
