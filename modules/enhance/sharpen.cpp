#include <clumen/pipeline/lower/convert.h>

namespace clumen {
namespace {

class Sharpen : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        Planes& planes = picture.planes;
        Stage stage{.source = CLSource::builtin("enhance/sharpen.cl"),
                    .function = "sharpen_luma",
                    .inputs = {Operand::window({planes[0]}, 1, 1)},
                    .coefficients = {1, [](const FrameState& frame) {
                                         return std::vector{frame.settings.number("amount")};
                                     }}};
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
        .parameters = {{.name = "amount",
                        .help = "How much fine detail to add",
                        .initial = 0.5,
                        .maximum = 10,
                        .live = true}},
        .create = create_handler<Sharpen>,
    };
}

}  // namespace clumen
