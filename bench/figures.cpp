#include "bench/figures.h"

#include <algorithm>
#include <cmath>

namespace clumen::bench {
namespace {

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * (values.size() - 1);
    return std::lerp(values[std::floor(place)], values[std::ceil(place)], place - std::floor(place));
}

/// Rounds are paired, which cancels slow drift.
double ratio(const Result& over, const Result& under) {
    std::vector<double> rounds = over.times;
    for (size_t round = 0; round < rounds.size(); ++round) rounds[round] /= under.times[round];
    return quantile(rounds, 0.5);
}

}  // namespace

Figures::Figures(const Report& report, const Result& result)
    : median_ms(quantile(result.times, 0.5)),
      spread((quantile(result.times, 0.75) - quantile(result.times, 0.25)) / median_ms),
      ns_per_pixel(1e6 * median_ms / result.width / result.height) {
    for (const Result& other : report.results) {
        if (&other == &result || other.times.empty() || other.work != result.work ||
            other.clock != result.clock)
            continue;
        if (other.role == Role::Limit) share_of_limit = ratio(other, result);
        if (other.role == Role::Peer && result.role == Role::Own)
            speed_ups.emplace_back(other.contender, ratio(other, result));
    }
}

}  // namespace clumen::bench
