#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace clumen {

/// Where an argument falls among sorted knots: `share` of the way from `low` to `high`.
struct Bracket {
    size_t low = 0;
    size_t high = 0;
    double share = 0;
};

/// Values at rising arguments, joined by straight lines and level past the ends. `T` is a number, or an array
/// of numbers.
template <typename T = double>
struct PiecewiseLinear {
    std::vector<std::pair<double, T>> knots;

    bool empty() const noexcept { return knots.empty(); }

    /// There must be a knot.
    Bracket bracket(double x) const {
        const size_t high =
            std::ranges::upper_bound(knots, x, {}, &std::pair<double, T>::first) - knots.begin();
        if (high == 0) return {};
        if (high == knots.size()) return {high - 1, high - 1};
        return {high - 1, high, (x - knots[high - 1].first) / (knots[high].first - knots[high - 1].first)};
    }

    T operator()(double x) const {
        const auto [low, high, share] = bracket(x);
        return blend(knots[low].second, knots[high].second, share);
    }

    bool operator==(const PiecewiseLinear&) const = default;

private:
    static double blend(double a, double b, double share) { return a + share * (b - a); }

    template <typename List>
    static List blend(List a, const List& b, double share) {
        for (size_t i = 0; i < a.size(); ++i) a[i] = blend(a[i], b[i], share);
        return a;
    }
};

}  // namespace clumen
