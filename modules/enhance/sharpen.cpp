#include <clumen/pipeline/lower/convert.h>

#include "modules/control/upstream.h"

namespace clumen {
namespace {

/// About the part of the sensor's noise that is left as detail after raw-denoise.
constexpr double noise_cored = 0.4;

class Sharpen : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const auto derive = [upstream = Upstream(picture)](const FrameState& frame) {
            const Settings& now = frame.settings;
            const double coring =
                now.is_set("coring") ? now.number("coring") : noise_cored * upstream.noise(frame, 0);
            return std::vector{now.number("amount"), coring / 255,
                               now.is_set("halo") ? now.number("halo") / 255 : 1e30};
        };
        Planes& planes = picture.planes;
        Stage stage{.source = CLSource::builtin("enhance/sharpen.cl"),
                    .function = "sharpen_luma",
                    .inputs = {Operand::window({planes[0]}, 1, 1)},
                    .coefficients = {3, derive}};
        if (picture.model != ColorModel::Rgb) {
            planes[0] = graph.add(std::move(stage))[0];
            return picture;
        }
        const Planes luma = apply_matrix(graph, {}, planes,
                                         Coefficients::fixed(rgb_to_yuv_matrix(YuvMatrix::Bt709).rows(0, 1)));
        stage.function = "sharpen_rgb";
        stage.inputs = {Operand::window(luma, 1, 1), Operand::point(planes)};
        stage.outputs = 3;
        planes = graph.add(std::move(stage));
        return picture;
    }
};

}  // namespace

HandlerInfo sharpen_handler() {
    return {
        .name = "sharpen",
        .summary = "Sharpens luma with an unsharp mask, and leaves colours as they are",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "amount",
              .help = "How much fine detail to add",
              .initial = 0.5,
              .maximum = 10,
              .live = true},
             {.name = "coring",
              .help = "Detail of fewer 8-bit codes than this is left alone; else by the noise that "
                      "raw-denoise found, or 0",
              .maximum = 255,
              .live = true},
             {.name = "halo",
              .help = "How many 8-bit codes a pixel may go past its neighbours; with no value, any number",
              .maximum = 255,
              .live = true}},
        .create = create_handler<Sharpen>,
    };
}

}  // namespace clumen
