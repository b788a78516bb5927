#include "tests/compiler/custom.h"

#include <algorithm>
#include <cmath>

namespace clumen::test {
namespace {

class Custom : public CLImageHandler {
public:
    Custom(HandlerInfo info, Expand expand) : CLImageHandler(std::move(info)), expand_(std::move(expand)) {}

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        return expand_(graph, std::move(picture));
    }

private:
    Expand expand_;
};

}  // namespace

Registry with_custom(const Expand& expand) {
    Registry registry = Registry::standard();
    registry.add(
        {.name = "custom",
         .parameters = {{.name = "amount", .initial = 0.5, .minimum = -100, .maximum = 100, .live = true}},
         .create = [expand](const HandlerInfo& info) { return make_ref<Custom>(info, expand); }});
    return registry;
}

Stage stage_of(std::string function, const std::string& code, std::vector<Operand> inputs) {
    CLSource source{function + ".cl", code};
    return {.source = std::move(source), .function = std::move(function), .inputs = std::move(inputs)};
}

Coefficients amount_coefficient() {
    return {1, [](const FrameState& frame) { return std::vector{frame.settings.number("amount")}; }};
}

Frame gray_frame(Size size, const std::function<double(int, int)>& code) {
    return paint({"gray8", size.width, size.height}, [&](int, int x, int y) { return code(x, y); });
}

double gray_at(const Frame& frame, int x, int y) {
    return frame.row(0, ref::mirror(y, frame.format().height))[ref::mirror(x, frame.format().width)];
}

testing::AssertionResult gray_equals(const Frame& frame, const std::function<double(int, int)>& expected) {
    for (int y = 0; y < frame.format().height; ++y)
        for (int x = 0; x < frame.format().width; ++x)
            if (const double want = std::clamp(expected(x, y), 0.0, 255.0);
                std::abs(gray_at(frame, x, y) - want) > 0.51)
                return testing::AssertionFailure()
                       << to_string(frame.format()) << " has " << gray_at(frame, x, y) << " at (" << x << ", "
                       << y << "), not " << want;
    return testing::AssertionSuccess();
}

}  // namespace clumen::test
