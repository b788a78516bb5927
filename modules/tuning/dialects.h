// The kinds of tuning file, and what they share.
#pragma once

#include "modules/common/json_field.h"
#include "modules/tuning/tuning.h"

namespace clumen {

inline constexpr const char* tuning_format = "clumen-tuning";
inline constexpr int tuning_version = 1;
inline constexpr std::array<const char*, 3> channel_names{"red", "green", "blue"};

inline constexpr Limits kelvin_limits{1000, 40000};
inline constexpr Limits matrix_limits{-16, 16};
/// Of a white-balance gain, and so of its reciprocal.
inline constexpr Limits balance_limits{1.0 / 64, 64};

Tuning read_own_tuning(const JsonField& root);

bool is_raspberry_pi_tuning(const JsonField& root);
Tuning read_raspberry_pi_tuning(const JsonField& root);

/// Knots may come in any order, but each argument only once.
template <typename T>
void add_knot(PiecewiseLinear<T>& curve, const JsonField& argument, Limits limits, T value, double unit = 1) {
    const double x = argument.number(limits) / unit;
    const auto place = std::ranges::lower_bound(curve.knots, x, {}, &std::pair<double, T>::first);
    if (place != curve.knots.end() && place->first == x) argument.refuse(formatted("repeats {:g}", x * unit));
    curve.knots.emplace(place, x, std::move(value));
}

/// From a list of objects, each with its temperature under `key`.
template <typename Read>
auto by_temperature(const JsonField& list, const std::string& key, Read read) {
    PiecewiseLinear<decltype(read(list))> curve;
    for (const JsonField& entry : list.items()) {
        auto value = read(entry);
        add_knot(curve, entry[key], kelvin_limits, std::move(value));
    }
    return curve;
}

}  // namespace clumen
