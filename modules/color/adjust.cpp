#include <cmath>
#include <numbers>

#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

namespace clumen {
namespace {

/// Gain and offset.
std::vector<double> luma_line(const FrameState& frame) {
    const double contrast = frame.settings.number("contrast");
    return {contrast, 0.5 - 0.5 * contrast + frame.settings.number("brightness")};
}

/// The cosine and sine of the turn, scaled.
std::vector<double> chroma_turn(const FrameState& frame) {
    const double gain = frame.settings.number("contrast") * frame.settings.number("saturation");
    const double angle = frame.settings.number("hue") * std::numbers::pi / 180;
    return {gain * std::cos(angle), gain * std::sin(angle)};
}

/// To YUV, the same change, and back, as one matrix and an offset.
std::vector<double> rgb_matrix(const FrameState& frame) {
    const auto line = luma_line(frame);
    const auto turn = chroma_turn(frame);
    const Matrix3 to_yuv = rgb_to_yuv_matrix(YuvMatrix::Bt709);
    const Matrix3 change{{line[0], 0, 0, 0, turn[0], -turn[1], 0, turn[1], turn[0]}};
    std::vector<double> k = (to_yuv.inverse() * change * to_yuv).rows();
    k.push_back(line[1]);
    return k;
}

class Adjust : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const auto on = [&](const Planes& planes, const char* function, Coefficients coefficients) {
            return graph.add({.source = CLSource::builtin("color/adjust.cl"),
                              .function = function,
                              .inputs = {Operand::point(planes)},
                              .outputs = static_cast<int>(planes.size()),
                              .coefficients = std::move(coefficients)});
        };
        Planes& planes = picture.planes;
        if (picture.model == ColorModel::Rgb) {
            planes = on(planes, "adjust_rgb", {10, rgb_matrix});
            return picture;
        }
        planes[0] = on({planes[0]}, "adjust_luma", {2, luma_line})[0];
        if (picture.model == ColorModel::Yuv) {
            const Planes chroma = on({planes[1], planes[2]}, "adjust_chroma", {2, chroma_turn});
            planes = {planes[0], chroma[0], chroma[1]};
        }
        return picture;
    }
};

Parameter control(std::string name, std::string help, double initial, double minimum, double maximum) {
    return {.name = std::move(name),
            .help = std::move(help),
            .initial = initial,
            .minimum = minimum,
            .maximum = maximum,
            .live = true};
}

}  // namespace

HandlerInfo adjust_handler() {
    return {
        .name = "adjust",
        .summary = "Changes brightness, contrast, saturation and hue",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters = {control("brightness", "Added to luma, where white is 1", 0, -1, 1),
                       control("contrast", "Gain about mid-grey", 1, 0, 4),
                       control("saturation", "Gain of chroma; 0 is black and white", 1, 0, 4),
                       control("hue", "Turn of the colour wheel, in degrees", 0, -360, 360)},
        .create = create_handler<Adjust>,
    };
}

}  // namespace clumen
