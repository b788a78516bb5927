#include "modules/calibration/temperature.h"

#include <algorithm>
#include <cmath>

#include "modules/common/least_squares.h"

namespace clumen::calibration {
namespace {

// By Wien's law, the logarithm of a hot body's red over its blue is a straight line in mired, 10^6 / kelvin.
// These are typical of Bayer sensors behind an infrared filter.
constexpr double usual_mired_per_log = 170;
constexpr double usual_mired_at_even = 250;

}  // namespace

std::vector<double> estimate_temperatures(const std::vector<Light>& lights) {
    // The usual line has only enough weight to settle what the known lights leave open.
    LeastSquares equations(2);
    equations.add({1, 0}, usual_mired_per_log, 1e-3);
    equations.add({0, 1}, usual_mired_at_even, 1e-9);
    for (const Light& light : lights)
        if (light.temperature) equations.add({std::log(light.warmth), 1}, 1e6 / *light.temperature);
    const Vector line = equations.solve().value_or(Vector{usual_mired_per_log, usual_mired_at_even});

    std::vector<double> temperatures(lights.size());
    std::ranges::transform(lights, temperatures.begin(), [&](const Light& light) {
        const double mired = std::clamp(line[0] * std::log(light.warmth) + line[1], 50.0, 700.0);
        return light.temperature.value_or(10 * std::round(1e5 / mired));
    });
    return temperatures;
}

}  // namespace clumen::calibration
