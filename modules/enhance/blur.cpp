#include "modules/enhance/blur.h"

#include <cmath>

namespace clumen {
namespace {

/// Past this, unrolled code compiles slowly and halos outgrow tiles, so the filter loops over a stored plane.
constexpr int max_window_radius = 8;

/// From the centre outwards.
std::vector<double> gaussian(double sigma) {
    std::vector<double> weights;
    double total = -1;
    for (int d = 0; d <= std::ceil(3 * sigma); ++d) {
        weights.push_back(std::exp(-0.5 * d * d / (sigma * sigma)));
        total += 2 * weights.back();
    }
    for (double& weight : weights) weight /= total;
    return weights;
}

Plane blur_axis(Graph& graph, const Plane& plane, double sigma, bool down) {
    const Subsampling halved = plane.grid.subsampling;
    const std::vector<double> weights = gaussian(sigma / (1 + (down ? halved.y : halved.x)));
    const int radius = static_cast<int>(weights.size()) - 1;
    const CLSource source = CLSource::builtin("enhance/blur.cl");
    if (radius <= max_window_radius)
        return graph.add({.source = source,
                          .function = "blur_near",
                          .inputs = {Operand::window({plane}, down ? 0 : radius, down ? radius : 0)},
                          .coefficients = Coefficients::fixed(weights),
                          .constants = {down, radius}})[0];
    return graph.add({.source = source,
                      .function = "blur_far",
                      .inputs = {Operand::anywhere(plane)},
                      .coefficients = Coefficients::fixed({1.0 * radius}),
                      .table = {weights.begin(), weights.end()},
                      .constants = {down}})[0];
}

class Blur : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const double sigma = settings.number("sigma");
        if (sigma < 0.01) return picture;
        picture.set_all_planes(gaussian_blur(graph, picture.all_planes(), sigma));
        return picture;
    }
};

}  // namespace

Planes gaussian_blur(Graph& graph, Planes planes, double sigma) {
    for (const bool down : {false, true})
        for (Plane& plane : planes) plane = blur_axis(graph, plane, sigma, down);
    return planes;
}

HandlerInfo blur_handler() {
    return {
        .name = "blur",
        .summary = "Gaussian blur",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "sigma", .help = "Standard deviation, in pixels", .initial = 1.0, .maximum = 100}},
        .create = create_handler<Blur>,
    };
}

}  // namespace clumen
