#include <clumen/pipeline/graph.h>

namespace clumen {
namespace {

class Demosaic : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const std::string& method = settings.text("method");
        const int radius = method == "bilinear" ? 1 : 2;
        picture.planes = graph.add({.source = CLSource::builtin("isp/demosaic.cl"),
                                    .function = "demosaic_" + method,
                                    .inputs = {Operand::window(picture.planes, radius, radius)},
                                    .outputs = 3,
                                    .constants = red_site(picture.order)});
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
                        .help = "malvar is sharper than bilinear, with less false colour",
                        .initial = "malvar",
                        .choices = {"bilinear", "malvar"}}},
        .create = create_handler<Demosaic>,
        .develops_mosaic = true,
    };
}

}  // namespace clumen
