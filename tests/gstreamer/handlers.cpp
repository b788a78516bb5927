// Loadable handlers with time, state and awkward parameters, for the elements' tests. They work on gray
// pictures.
#include <clumen/plugin.h>

namespace {

using namespace clumen;
using Type = Parameter::Type;

/// Gives each frame the picture of another.
class Shift : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    void check() const override {
        if (settings()->integer("frames") == -7) throw Error(ErrorCode::InvalidArgument, "-7 is unlucky");
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        picture.planes[0] = graph.at_frame(picture.planes[0], settings.integer("frames"));
        return picture;
    }
};

/// Adds `share` of each frame to a running total.
class Total : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const Plane before = graph.feedback(picture.planes[0].grid);
        picture.planes = graph.add(Stage{
            .source =
                {"total.cl",
                 "INLINE floatv total(floatv2 in, Here at, Coefficients k) { return in.x * k[0] + in.y; }"},
            .function = "total",
            .inputs = {Operand::point({picture.planes[0], before})},
            .coefficients = {
                1, [](const FrameState& frame) { return std::vector{frame.settings.number("share")}; }}});
        graph.feed(before, picture.planes[0]);
        return picture;
    }
};

/// Adds the next input, whose alpha weighs it.
class Plus : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const Picture other = graph.convert(graph.take_input(), {.models = {ColorModel::Gray}});
        if (other.width != picture.width) throw Error(ErrorCode::InvalidArgument, "plus: the widths differ");
        const auto combine = [&](const std::string& name, const char* sign, Planes pair) {
            const std::string code = "INLINE floatv " + name + "(floatv2 in, Here at, Coefficients k) {" +
                                     "return in.x " + sign + " in.y; }";
            return graph.add(Stage{.source = {name + ".cl", code},
                                   .function = name,
                                   .inputs = {Operand::point(std::move(pair))}})[0];
        };
        const Plane added = other.alpha ? combine("times", "*", other.all_planes()) : other.planes[0];
        picture.planes[0] = combine("plus", "+", {picture.planes[0], added});
        return picture;
    }
};

/// Asks the camera for twice the exposure, and notes each of its own parameters that is set.
class Steer : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        graph.add(HostStep{.run = [this](const FrameState& frame, std::span<const int64_t>) { run(frame); }});
        return picture;
    }

private:
    void run(const FrameState& frame) const {
        if (frame.settings.enabled("throw")) throw 42;
        if (frame.capture.control)
            frame.capture.control->request({.exposure = 2 * frame.capture.settings.exposure.value()});
        for (const Parameter& parameter : info().parameters) {
            if (!frame.settings.is_set(parameter.name)) continue;
            const Value& value = frame.settings.value(parameter.name);
            std::vector<double>& note = frame.metadata[parameter.name];
            if (const auto* number = std::get_if<double>(&value)) note = {*number};
            if (const auto* list = std::get_if<std::vector<double>>(&value)) note = *list;
            if (const auto* text = std::get_if<std::string>(&value)) note = {1.0 * text->size()};
        }
    }
};

}  // namespace

CLUMEN_PLUGIN(registry) {
    registry.add(
        {.name = "time-shift",
         .parameters =
             {{.name = "frames", .type = Type::Integer, .initial = 2.0, .minimum = -8, .maximum = 8}},
         .create = create_handler<Shift>});
    registry.add({.name = "total",
                  .parameters = {{.name = "share", .initial = 1.0, .maximum = 4, .live = true}},
                  .create = create_handler<Total>});
    registry.add({.name = "plus", .create = create_handler<Plus>});
    const auto number = [](const char* name) {
        return Parameter{.name = name, .maximum = 100, .live = true};
    };
    registry.add(
        {.name = "steer",
         .summary = "Has parameters of every kind",
         .parameters =
             {number("tone.curve"),
              number("tone-curve"),
              number("device"),
              number("3d"),
              {.name = "tone", .type = Type::Switch},
              {.name = "throw", .type = Type::Switch, .initial = 0.0, .live = true},
              {.name = "count", .type = Type::Integer, .minimum = 1, .maximum = 9},
              {.name = "mode", .type = Type::Choice, .choices = {"one", "three"}},
              {.name = "curve", .type = Type::Choice, .minimum = 1, .maximum = 3, .choices = {"srgb"}},
              {.name = "gains", .type = Type::List, .maximum = 8, .lengths = {1, 3}}},
         .create = create_handler<Steer>});
}
