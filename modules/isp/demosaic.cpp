#include <clumen/pipeline/graph.h>

namespace clumen {
namespace {

Operand around(Planes planes, int radius) {
    return Operand::window(std::move(planes), radius, radius);
}

Planes linear_filter(Graph& graph, const Picture& picture, const std::string& method) {
    return graph.add({.source = CLSource::builtin("isp/demosaic.cl"),
                      .function = "demosaic_" + method,
                      .inputs = {around(picture.planes, method == "bilinear" ? 1 : 2)},
                      .outputs = 3,
                      .constants = red_site(picture.order)});
}

Planes directional(Graph& graph, const Picture& picture, bool best) {
    const auto step = [&](const char* function, std::vector<Operand> inputs, int outputs) {
        return graph.add({.source = CLSource::builtin("isp/demosaic_directional.cl"),
                          .function = function,
                          .inputs = std::move(inputs),
                          .outputs = outputs,
                          .constants = red_site(picture.order)});
    };
    const Planes& mosaic = picture.planes;
    if (!best) {
        const Planes lines = step("quick_lines", {around(mosaic, 2)}, 2);
        const Planes difference = step("quick_difference", {around(lines, 3)}, 1);
        return step("quick_colours", {Operand::point(mosaic), around(difference, 1)}, 3);
    }
    const Planes lines = step("fitted_lines", {around(mosaic, 5)}, 2);
    const Operand trusts = around(step("line_trust", {around(lines, 2)}, 2), 2);
    const Planes first = step("first_difference", {around(lines, 2), trusts}, 1);
    const Planes refined = step("refined_difference", {around(mosaic, 2), around(first, 2), trusts}, 1);
    const Planes both = step("both_differences", {around(refined, 3)}, 2);
    return step("best_colours", {Operand::point(mosaic), around(both, 1), trusts}, 3);
}

class Demosaic : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const std::string& method = settings.text("method");
        picture.planes = method == "directional" || method == "best"
                             ? directional(graph, picture, method == "best")
                             : linear_filter(graph, picture, method);
        picture.model = ColorModel::Rgb;
        return picture;
    }
};

}  // namespace

HandlerInfo demosaic_handler() {
    return {
        .name = "demosaic",
        .summary = "Interpolates Bayer data to full colour",
        .accepts = {.models = {ColorModel::Mosaic}},
        .parameters = {{.name = "method",
                        .type = Parameter::Type::Choice,
                        .help = "Each is slower than the one before, and sharper, with less false colour",
                        .initial = "malvar",
                        .choices = {"bilinear", "malvar", "directional", "best"}}},
        .create = create_handler<Demosaic>,
        .develops_mosaic = true,
    };
}

}  // namespace clumen
