// Handlers with more than one input.
#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

Picture mix(Graph& graph, Picture first) {
    const Picture second = graph.convert(graph.take_input(), {.models = {ColorModel::Gray}});
    Stage stage = stage_of("mix_two",
                           "INLINE floatv mix_two(floatv a, floatv b, Here at, Coefficients k) {"
                           "    return a + k[0] * (b - a); }",
                           {Operand::point(first.planes), Operand::point(second.planes)});
    stage.coefficients = amount_coefficient();
    first.planes = graph.add(std::move(stage));
    return first;
}

TEST(SeveralInputs, FuseIntoOneKernelWhateverTheirFormats) {
    Frame a = random_frame({"gray8", 67, 35}, 1, 5);
    Frame b = random_frame({"nv12", 67, 35, {.range = Range::Full}}, 2, 3);
    a.timestamp = std::chrono::seconds(3);
    b.timestamp = std::chrono::seconds(9);
    Pipeline pipeline(context(), "custom amount=0.25", {}, with_custom(mix));
    pipeline.configure({a.format(), b.format()});
    EXPECT_EQ(pipeline.plan().steps.size(), 1U);

    pipeline.push({a, b});
    const Frame result = pipeline.drain().at(0);
    EXPECT_TRUE(
        gray_equals(result, [&](int x, int y) { return 0.75 * gray_at(a, x, y) + 0.25 * gray_at(b, x, y); }));
    EXPECT_EQ(result.timestamp, a.timestamp);
}

TEST(SeveralInputs, MustMatchWhatTheHandlersTake) {
    const FrameFormat gray{"gray8", 16, 16};
    Pipeline two(context(), "custom", {}, with_custom(mix));
    EXPECT_TRUE(fails([&] { two.configure(gray); }, {"custom", "2 inputs", "has 1"}));
    EXPECT_TRUE(fails([&] { two.configure({gray, gray, gray}); }, {"3 inputs", "only 2"}));
    two.configure(std::vector{gray, gray});
    EXPECT_TRUE(fails([&] { two.push(random_frame(gray)); }, {"2 frames", "not 1"}));
}

}  // namespace
}  // namespace clumen::test
