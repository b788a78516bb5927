#include "modules/control/histogram.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace clumen {
namespace {

constexpr int per_stop = 8;

constexpr std::array<double, Histogram::bins + 1> edges = [] {
    std::array<double, Histogram::bins + 1> all{};
    // A bin's number is a float's exponent and the top three bits of its fraction, less a constant.
    for (int bin = 1; bin < Histogram::bins - 1; ++bin) {
        const int stops_down = Histogram::bins / per_stop - (bin + 1) / per_stop;
        all[bin] = (1 + (bin + 1) % per_stop / double{per_stop}) / (1 << stops_down);
    }
    all[Histogram::bins - 1] = Histogram::saturation;
    all[Histogram::bins] = 1;
    return all;
}();

}  // namespace

double Histogram::edge(int bin) {
    return edges.at(bin);
}

Histogram::Histogram(std::span<const int64_t> counts) {
    for (int bin = bins - 1; bin >= 0; --bin)
        above_[bin] = above_[bin + 1] + static_cast<double>(counts[bin]);
    const double total = std::max(above_[0], 1.0);
    for (double& share : above_) share /= total;
}

double Histogram::share_above(double level) const {
    if (level >= 1) return 0;
    const auto bin =
        static_cast<int>(std::ranges::upper_bound(edges, std::max(level, 0.0)) - edges.begin()) - 1;
    return above_[bin + 1] + share_of(bin) * (edges[bin + 1] - level) / (edges[bin + 1] - edges[bin]);
}

double Histogram::level_below(double share) const {
    const auto bin =
        static_cast<int>(std::ranges::lower_bound(above_, share, std::greater()) - above_.begin()) - 1;
    if (bin < 0) return 0;
    return std::lerp(edges[bin + 1], edges[bin], (share - above_[bin + 1]) / share_of(bin));
}

double Histogram::mean_between(double brighter, double darker) const {
    constexpr int steps = 16;
    double sum = 0;
    for (int step = 0; step < steps; ++step)
        sum += level_below(std::lerp(brighter, darker, (step + 0.5) / steps));
    return sum / steps;
}

}  // namespace clumen
