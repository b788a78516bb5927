#include <cmath>

#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

#include "modules/isp/upstream.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

constexpr size_t pieces = 8;
constexpr size_t spline_coefficients = 4 + 4 * pieces;
/// Under the root, it makes a curve that starts straight as smooth as the rest.
constexpr double root_offset = 0.003;
constexpr double most_headroom = 2;

/// The coefficients of cl_kernel/color/tone_curve.cl for light from 0 to `peak`. Slopes are limited as by
/// Fritsch and Carlson, so a rising curve never falls.
std::vector<double> fit_spline(const std::function<double(double)>& curve, double peak) {
    const double first = std::sqrt(root_offset);
    const double step = (std::sqrt(peak + root_offset) - first) / pieces;
    const auto at = [&](double place) { return curve(std::pow(first + place * step, 2) - root_offset); };
    std::array<double, pieces + 1> values{};
    std::array<double, pieces + 1> slopes{};
    for (size_t i = 0; i <= pieces; ++i) values[i] = at(1.0 * i);
    for (size_t i = 0; i <= pieces; ++i) {
        const double before = std::max(i - 0.25, 0.0);
        const double after = std::min<double>(i + 0.25, pieces);
        slopes[i] = (at(after) - at(before)) / (after - before);
        if (i > 0) slopes[i] = std::min(slopes[i], 3 * std::abs(values[i] - values[i - 1]));
        if (i < pieces) slopes[i] = std::min(slopes[i], 3 * std::abs(values[i + 1] - values[i]));
    }

    // A hair short, so that the peak falls in the last piece.
    const double scale = (1 - 1e-6) / step;
    std::vector k{root_offset, peak + root_offset, scale, -first * scale};
    k.resize(spline_coefficients);
    for (size_t i = 0; i < pieces; ++i) {
        const double rise = values[i + 1] - values[i];
        k[4 + i] = values[i];
        k[4 + pieces + i] = slopes[i];
        k[4 + 2 * pieces + i] = 3 * rise - 2 * slopes[i] - slopes[i + 1];
        k[4 + 3 * pieces + i] = slopes[i] + slopes[i + 1] - 2 * rise;
    }
    return k;
}

/// Leaves light under the knee alone, and bends the rest so that `peak` lands on 1.
double shoulder(double light, double peak) {
    constexpr double knee = 0.4;
    const double over = std::max(light - knee, 0.0);
    return light - over + over / (1 + over * (1 / (1 - knee) - 1 / (peak - knee)));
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
            return fit_spline(curve, peak);
        };
        picture.planes = graph.add_each({.source = CLSource::builtin("color/tone_curve.cl"),
                                         .function = "tone_curve",
                                         .coefficients = {spline_coefficients, derive}},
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
