// Lopsided, place-dependent stages, which show any halo that is not the mirror of the intermediate picture.
#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

constexpr const char* border_code = R"(
    INLINE floatv ramp(floatv in, Here at, Coefficients k) {
        return 0.5f * in + to_floatv((3 * at.x + 5 * at.y) % 7) * (16.0f / 255);
    }
    INLINE floatv lean(Window in, Here at, Coefficients k) {
        return 0.5f * TAP(in, 3, -1) + 0.3f * TAP(in, -1, 2) + 0.2f * TAP(in, -3, -2);
    })";

Picture ramp_and_lean_twice(Graph& graph, Picture picture) {
    const auto add = [&](const char* function, const Operand& in) {
        return graph.add({.source = {"lean.cl", border_code}, .function = function, .inputs = {in}});
    };
    Planes planes = add("ramp", Operand::point(picture.planes));
    for (int pass = 0; pass < 2; ++pass) planes = add("lean", Operand::window(planes, 3, 2));
    picture.planes = planes;
    return picture;
}

double expected(const Frame& in, int leans, int x, int y) {
    x = ref::mirror(x, in.format().width);
    y = ref::mirror(y, in.format().height);
    if (leans == 0) return 0.5 * gray_at(in, x, y) + 16 * ((3 * x + 5 * y) % 7);
    const auto tap = [&](int dx, int dy) { return expected(in, leans - 1, x + dx, y + dy); };
    return 0.5 * tap(3, -1) + 0.3 * tap(-1, 2) + 0.2 * tap(-3, -2);
}

TEST(Borders, HalosHoldMirroredIntermediateValues) {
    for (const Schedule& schedule : {
             Schedule{},
             Schedule{.fuse = false},
             Schedule{.windows = WindowMode::Inline, .lanes = 4},
             Schedule{
                 .windows = WindowMode::Tile, .lanes = 1, .tile_width = 2, .tile_height = 2, .group_size = 1},
             Schedule{.windows = WindowMode::Tile,
             .lanes = 2,
             .tile_width = 12,
             .tile_height = 6,
             .group_size = 7},
         }) {
        for (const auto& [width, height] : awkward_sizes()) {
            const Frame in = random_frame({"gray8", width, height}, 3, 1);
            const Frame out = run("custom", in, {}, schedule, with_custom(ramp_and_lean_twice));
            EXPECT_TRUE(gray_equals(out, [&](int x, int y) { return expected(in, 2, x, y); }))
                << describe(schedule);
        }
    }
}

Picture slide(Graph& graph, Picture picture) {
    Stage map = stage_of("slide",
                         "INLINE floatv4 slide(floatv4 place, Here at, Coefficients k) {"
                         "    return (floatv4){place.x + k[0], place.y, place.z, place.w}; }",
                         {});
    map.coefficients = amount_coefficient();
    Warp warp{.width = picture.width, .height = picture.height, .map = map};
    return graph.warp(std::move(picture), std::move(warp));
}

TEST(Borders, AMapFunctionIsLiveComposesAndLeavesBlackWhereThereIsNoPicture) {
    const Frame in = random_frame({"gray8", 40, 6});
    Pipeline pipeline(context(), "custom ! flip", {}, with_custom(slide));
    pipeline.configure(in.format());
    EXPECT_EQ(pipeline.plan().steps.size(), 1U);
    for (const int amount : {3, -5}) {
        pipeline.set("custom", "amount", 1.0 * amount);
        pipeline.push(in);
        EXPECT_TRUE(gray_equals(pipeline.pull().value(), [&](int x, int y) {
            const int from = 39 - x + amount;
            return from >= 0 && from < 40 ? gray_at(in, from, y) : 0;
        }));
    }
}

TEST(Borders, AMapFunctionFiltersOnlyTheAxisThatShrinks) {
    const Frame stripes = gray_frame({40, 32}, [](int x, int y) { return 200 * (x % 2) + 40 * (y % 2); });
    const Frame out = run("scale width=40 height=4 ! custom amount=0", stripes, {}, {}, with_custom(slide));
    EXPECT_TRUE(gray_equals(out, [](int x, int) { return 200 * (x % 2) + 20; }));
}

}  // namespace
}  // namespace clumen::test
