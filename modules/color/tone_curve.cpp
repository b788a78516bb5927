#include <cmath>

#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

#include "modules/color/shoulder.h"
#include "modules/color/spline.h"
#include "modules/control/upstream.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

/// Under the root, it makes a curve that starts straight as smooth as the rest.
constexpr double root_offset = 0.003;
constexpr double most_headroom = 2;

/// The coefficients of cl_kernel/color/tone_curve.cl for light from 0 to `peak`.
std::vector<double> fit_in_root(const std::function<double(double)>& curve, double peak) {
    const double first = std::sqrt(root_offset);
    std::vector k = fit_spline([&](double root) { return curve(root * root - root_offset); }, first,
                               std::sqrt(peak + root_offset));
    k.insert(k.begin(), {root_offset, peak + root_offset});
    return k;
}

/// Black, white and a little under mid-grey stay where they are.
double s_curve(double value, double contrast) {
    constexpr double pivot = 0.4;
    return value + contrast * value * (1 - value) * (value - pivot) / (1 - pivot);
}

PiecewiseLinear<> evenly_spaced(const std::vector<double>& values) {
    PiecewiseLinear<> curve;
    for (const double value : values)
        curve.knots.emplace_back(1.0 * curve.knots.size() / (values.size() - 1), value);
    return curve;
}

class ToneCurve : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const auto derive = [tuned = tuning(settings)->tone_curve,
                             upstream = Upstream(picture)](const FrameState& frame) {
            const Settings& now = frame.settings;
            const double stops =
                now.is_set("headroom") ? now.number("headroom") : std::log2(upstream.saturation(frame));
            const double peak = std::exp2(std::clamp(stops, 0.0, most_headroom));
            const bool by_tuning = !tuned.empty() && !now.is_set("contrast");
            const double contrast = now.number("contrast");
            const PiecewiseLinear<> levels =
                evenly_spaced(now.is_set("points") ? now.list("points") : std::vector{0.0, 1.0});
            const auto curve = [&](double light) {
                light = shoulder(light, peak);
                return levels(by_tuning ? tuned(light) : s_curve(srgb_value(light), contrast));
            };
            return fit_in_root(curve, peak);
        };
        picture.planes = graph.add_each({.source = CLSource::builtin("color/tone_curve.cl"),
                                         .function = "tone_curve",
                                         .coefficients = {2 + spline_coefficients, derive}},
                                        picture.planes);
        picture.color.transfer = {Transfer::Srgb};
        picture.pending_transfer.reset();
        return picture;
    }
};

}  // namespace

HandlerInfo tone_curve_handler() {
    return {
        .name = "tone-curve",
        .summary = "Takes linear light to sRGB values, with added contrast and soft highlights",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Gray}, .linear = true},
        .parameters = {{.name = "contrast",
                        .help = "The depth of an S on the sRGB curve; set, it beats the tuning's curve",
                        .initial = 0.45,
                        .minimum = -1,
                        .maximum = 1,
                        .live = true},
                       {.name = "headroom",
                        .help =
                            "Stops above white to keep, by a shoulder; else what exposure's gain has made",
                        .maximum = most_headroom,
                        .live = true},
                       {.name = "points",
                        .type = Parameter::Type::List,
                        .help =
                            "What evenly spaced results from black to white become, such as 0,0.3,0.55,0.8,1",
                        .maximum = 1,
                        .lengths = {2, 3, 5, 9},
                        .live = true},
                       tuning_parameter()},
        .create = create_handler<ToneCurve>,
    };
}

}  // namespace clumen
