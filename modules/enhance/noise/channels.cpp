#include "modules/enhance/noise/channels.h"

#include <algorithm>
#include <numbers>

#include <clumen/pipeline/lower/convert.h>

#include "modules/enhance/dynamic_range.h"
#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {
namespace {

bool has_its_input_codes(const Picture& picture) {
    return !came_as_floats(picture) && std::ranges::all_of(picture.applied, [](const std::string& handler) {
        return handler == "crop" || handler == "flip" || handler == "rotate";
    });
}

}  // namespace

Channels::Channels(const Picture& picture)
    : model_(picture.model), limited_range_(picture.color.range == Range::Limited) {
    if (has_its_input_codes(picture))
        limits_ = limited_range_ ? std::array{-16.0 / 219, 239.0 / 219} : std::array{0.0, 1.0};
}

Matrix3 Channels::rotation() const {
    if (model_ != ColorModel::Rgb) return {};
    constexpr double a = std::numbers::inv_sqrt3;
    constexpr double b = 1 / std::numbers::sqrt2;
    return {{a, a, a, b, 0, -b, a * b, -2 * a * b, a * b}};
}

double Channels::code(size_t channel) const {
    if (!limited_range_) return 1.0 / 255;
    return model_ == ColorModel::Yuv && channel > 0 ? 1.0 / 224 : 1.0 / 219;
}

Planes Channels::split(Graph& graph, const Planes& planes) const {
    if (model_ != ColorModel::Rgb) return planes;
    return apply_matrix(graph, {}, planes, Coefficients::fixed(rotation().rows()));
}

Planes Channels::join(Graph& graph, Planes channels,
                      const std::function<double(const FrameState&)>& sigma) const {
    if (model_ == ColorModel::Rgb)
        channels = apply_matrix(graph, {}, channels, Coefficients::fixed(rotation().inverse().rows()));
    if (!limits_) return channels;

    Stage unclip = stage_in("stages.cl", "unclip");
    unclip.coefficients = {4, [sigma, limits = *limits_](const FrameState& frame) {
                               const double now = sigma(frame);
                               return std::vector{limits[0], limits[1], 0.4 * now, 0.5 / now};
                           }};
    if (model_ == ColorModel::Rgb) return graph.add_each(unclip, channels);
    channels[0] = graph.add_each(unclip, {channels[0]})[0];
    return channels;
}

}  // namespace clumen::noise
