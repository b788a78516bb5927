#include "modules/calibration/color_calibration.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <clumen/base/text.h>

#include "modules/calibration/noise_fit.h"
#include "modules/calibration/temperature.h"
#include "modules/tuning/shading.h"

namespace clumen::calibration {
namespace {

/// Lights that are closer than this, in mired, are one light.
constexpr double same_light = 5;
/// In CIE76. Taking flare off costs darker scenes their shadows, so it must earn its place.
constexpr double least_gain_from_flare = 1;

ColorFit fit_named(const ChartShot& shot, const std::string& name) {
    try {
        return fit_color(shot);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", name, error.what());
    }
}

/// Averages the values that were found in one light.
template <typename T>
PiecewiseLinear<T> curve_through(const std::multimap<double, T>& points) {
    PiecewiseLinear<T> curve;
    double count = 0;
    for (const auto& [temperature, value] : points) {
        if (curve.empty() || 1e6 / curve.knots.back().first - 1e6 / temperature > same_light) {
            curve.knots.emplace_back(temperature, value);
            count = 1;
        } else {
            T& mean = curve.knots.back().second;
            mean = PiecewiseLinear<T>{{{0, mean}, {1, value}}}(1 / ++count);
        }
    }
    return curve;
}

/// The charts', and then the flat fields'.
std::vector<double> temperatures_of(const std::vector<MeasuredChart>& charts,
                                    const std::vector<MeasuredFlat>& flats) {
    std::vector<Light> lights;
    for (const MeasuredChart& chart : charts) {
        const Rgb gains = fit_named({chart.patches}, chart.name).development.gains;
        lights.push_back({gains[2] / gains[0], chart.temperature});
    }
    for (const MeasuredFlat& flat : flats)
        lights.push_back({flat.field.color[0] / flat.field.color[2], flat.temperature});
    return estimate_temperatures(lights);
}

ChartShot shaded(const MeasuredChart& chart, const Tuning& tuning, double temperature) {
    ChartShot shot{chart.patches};
    for (size_t patch = 0; tuning.shading_grid && patch < patch_count; ++patch) {
        Point place{chart.patches[patch].centre.x / chart.size.x,
                    chart.patches[patch].centre.y / chart.size.y};
        // Back to the sensor.
        for (int turn = 0; turn < (chart.orientation.quarter_turns & 3); ++turn)
            place = {place.y, 1 - place.x};
        if (chart.orientation.mirror) place.x = 1 - place.x;
        shot.shading[patch] = shading_gains(tuning, place.x, place.y, 1, temperature);
    }
    return shot;
}

Development with_flare(const ChartShot& shot, const ColorFit& fit, const Rgb& flare) {
    const Rgb gains = shot.gains_for_greys(flare);
    return {flare, {gains[0] / gains[1], 1, gains[2] / gains[1]}, fit.development.matrix};
}

/// What all the shots have in common is the camera's: its lens's veil, or a black level that was given too
/// low.
Rgb common_flare(const std::vector<ChartShot>& shots, const std::vector<ChartOutcome>& outcomes) {
    Rgb flare{0.5, 0.5, 0.5};
    for (const ChartOutcome& outcome : outcomes)
        for (size_t c = 0; c < 3; ++c) flare[c] = std::clamp(outcome.fit.development.flare[c], 0.0, flare[c]);
    double gained = 0;
    for (size_t i = 0; i < shots.size(); ++i)
        gained += shots[i].mean_error(with_flare(shots[i], outcomes[i].fit, {})) -
                  shots[i].mean_error(with_flare(shots[i], outcomes[i].fit, flare));
    return gained > least_gain_from_flare * static_cast<double>(shots.size()) ? flare : Rgb{};
}

std::optional<NoiseModel> mean_noise(const std::vector<MeasuredChart>& charts) {
    NoiseModel mean;
    for (const MeasuredChart& chart : charts) {
        const auto noise = fit_noise(chart.patches, chart.gain);
        if (!noise) return std::nullopt;
        mean.shot += noise->shot / static_cast<double>(charts.size());
        mean.read += noise->read / static_cast<double>(charts.size());
    }
    return charts.empty() ? std::nullopt : std::optional(mean);
}

}  // namespace

ColorCalibration calibrate_color(const std::vector<MeasuredChart>& charts,
                                 const std::vector<MeasuredFlat>& flats) {
    const std::vector<double> temperatures = temperatures_of(charts, flats);
    ColorCalibration result{
        .flat_temperatures = {temperatures.begin() + std::ssize(charts), temperatures.end()}};
    Tuning& tuning = result.tuning;

    std::multimap<double, std::array<std::vector<double>, 3>> tables;
    for (size_t i = 0; i < flats.size(); ++i)
        tables.emplace(result.flat_temperatures[i], flats[i].field.gains);
    if (!flats.empty()) tuning.shading_grid = {FlatField::columns, FlatField::rows, curve_through(tables)};

    std::vector<ChartShot> shots;
    for (size_t i = 0; i < charts.size(); ++i) {
        shots.push_back(shaded(charts[i], tuning, temperatures[i]));
        result.charts.push_back({temperatures[i], fit_named(shots[i], charts[i].name)});
    }
    result.flare = common_flare(shots, result.charts);

    std::multimap<double, std::array<double, 2>> greys;
    std::multimap<double, std::array<double, 9>> matrices;
    for (size_t i = 0; i < charts.size(); ++i) {
        ChartOutcome& outcome = result.charts[i];
        const Development& development = outcome.development =
            with_flare(shots[i], outcome.fit, result.flare);
        const ChartShot plain{charts[i].patches};
        outcome.before = plain.mean_error({.gains = plain.gains_for_greys()});
        outcome.after = shots[i].mean_error(development);
        outcome.worst = std::ranges::max(shots[i].errors(development));
        greys.emplace(outcome.temperature, std::array{1 / development.gains[0], 1 / development.gains[2]});
        matrices.emplace(outcome.temperature, development.matrix.m);
    }
    tuning.white_curve = curve_through(greys);
    tuning.color_matrices = curve_through(matrices);
    tuning.noise = mean_noise(charts);
    return result;
}

}  // namespace clumen::calibration
