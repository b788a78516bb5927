#include <clumen/pipeline/lower/convert.h>

namespace clumen {
namespace {

class ColorMatrix : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const Matrix3 own{std::exchange(picture.sensor.color_matrix, std::nullopt).value_or(Matrix3{}.m)};
        const auto derive = [own](const FrameState& frame) {
            return frame.settings.is_set("m") ? frame.settings.list("m") : own.rows();
        };
        picture.planes = apply_matrix(graph, {}, picture.planes, {9, derive});
        return picture;
    }
};

}  // namespace

HandlerInfo color_matrix_handler() {
    return {
        .name = "color-matrix",
        .summary = "Multiplies linear RGB by a 3x3 matrix",
        .accepts = {.models = {ColorModel::Rgb}, .linear = true},
        .parameters = {{.name = "m",
                        .type = Parameter::Type::List,
                        .help = "The matrix by rows; else the input's own",
                        .minimum = -16,
                        .maximum = 16,
                        .lengths = {9},
                        .live = true}},
        .create = create_handler<ColorMatrix>,
    };
}

}  // namespace clumen
