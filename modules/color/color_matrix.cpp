#include <clumen/pipeline/lower/convert.h>

#include "modules/control/upstream.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

class ColorMatrix : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const Matrix3 own{std::exchange(picture.sensor.color_matrix, std::nullopt).value_or(Matrix3{}.m)};
        const auto derive = [own, tuned = tuning(settings)->color_matrices,
                             upstream = Upstream(picture)](const FrameState& frame) {
            if (frame.settings.is_set("m")) return frame.settings.list("m");
            return tuned.empty() ? own.rows() : Matrix3{tuned(upstream.temperature(frame))}.rows();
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
        .parameters =
            {{.name = "m",
              .type = Parameter::Type::List,
              .help = "The matrix by rows; else the tuning's for the frame's temperature, or the input's own",
              .minimum = -16,
              .maximum = 16,
              .lengths = {9},
              .live = true},
             tuning_parameter()},
        .create = create_handler<ColorMatrix>,
    };
}

}  // namespace clumen
