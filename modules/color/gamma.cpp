#include <clumen/pipeline/lower/curves.h>

namespace clumen {
namespace {

class Gamma : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const Transfer curve = parse_transfer(to_string(settings.value("curve")));
        picture.planes = encode_curve(graph, {}, picture.planes, curve);
        // On a picture that has a curve already, this is a change of tone, and its values mean what they did.
        if (picture.color.transfer.curve == Transfer::Linear) picture.color.transfer = curve;
        return picture;
    }
};

}  // namespace

HandlerInfo gamma_handler() {
    return {
        .name = "gamma",
        .summary = "Applies a transfer curve, which takes linear light to values for display",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Gray, ColorModel::Mosaic}},
        .parameters = {{.name = "curve",
                        .type = Parameter::Type::Choice,
                        .help = "A standard curve, or a number G for x^(1/G)",
                        .initial = "srgb",
                        .minimum = 0.1,
                        .maximum = 10,
                        .choices = {"srgb", "bt709"}}},
        .create = create_handler<Gamma>,
    };
}

}  // namespace clumen
