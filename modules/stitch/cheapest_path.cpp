#include "modules/stitch/cheapest_path.h"

#include <cmath>
#include <limits>

namespace clumen::stitching {
namespace {

/// For each place, and for each step of shift, that a path moves between knots.
constexpr float place_cost = 0.003F;
constexpr float shift_cost = 0.004F;
constexpr int steepest = 2;
/// A closed seam is followed for this many knots past both ends, by when it has forgotten how it began.
constexpr int run_in = 24;
constexpr float never = std::numeric_limits<float>::max() / 2;

/// The least cost of arriving at each state from `before`.
KnotCosts arrivals(const KnotCosts& before) {
    KnotCosts least;
    std::array<float, path_places + 2 * steepest> padded;
    padded.fill(never);
    for (int shift = 0; shift < path_shifts; ++shift) {
        std::ranges::copy(before[shift], padded.begin() + steepest);
        for (int place = 0; place < path_places; ++place) {
            const float one = std::min(+padded[place + 1], +padded[place + 3]) + place_cost;
            const float two = std::min(+padded[place], +padded[place + 4]) + 2 * place_cost;
            const float aside = std::min(one, two);
            least[shift][place] = std::min(+padded[place + 2], aside);
        }
    }
    const auto spread = [&](int from, int to) {
        const PlaceCosts source = least[from];
        for (int place = 0; place < path_places; ++place)
            least[to][place] = std::min(+least[to][place], source[place] + shift_cost);
    };
    for (int shift = 1; shift < path_shifts; ++shift) spread(shift - 1, shift);
    for (int shift = path_shifts - 1; shift > 0; --shift) spread(shift, shift - 1);
    return least;
}

/// The state from which `next` is reached most cheaply; with no `next`, the cheapest.
PathStep best_before(const KnotCosts& totals, const PathStep* next) {
    const int first = next ? std::max(next->place - steepest, 0) : 0;
    const int last = std::min(next ? next->place + steepest : path_places, path_places - 1);
    PathStep best;
    float least = never;
    for (int shift = 0; shift < path_shifts; ++shift) {
        for (int place = first; place <= last; ++place) {
            float total = totals[shift][place];
            if (next)
                total += place_cost * static_cast<float>(std::abs(place - next->place)) +
                         shift_cost * static_cast<float>(std::abs(shift - next->shift));
            if (total >= least) continue;
            least = total;
            best = {place, shift};
        }
    }
    return best;
}

}  // namespace

std::vector<PathStep> cheapest_path(const std::vector<KnotCosts>& costs, bool closed) {
    const int knots = static_cast<int>(costs.size());
    const int extra = closed ? run_in : 0;
    std::vector<KnotCosts> totals;
    totals.reserve(knots + 2 * extra);
    for (int knot = -extra; knot < knots + extra; ++knot) {
        KnotCosts total = totals.empty() ? KnotCosts{} : arrivals(totals.back());
        const KnotCosts& here = costs[Band::along(knot, knots, closed)];
        for (int shift = 0; shift < path_shifts; ++shift)
            for (int place = 0; place < path_places; ++place) total[shift][place] += here[shift][place];
        totals.push_back(total);
    }
    std::vector<PathStep> path(totals.size());
    for (size_t i = path.size(); i-- > 0;)
        path[i] = best_before(totals[i], i + 1 < path.size() ? &path[i + 1] : nullptr);
    return {path.begin() + extra, path.end() - extra};
}

}  // namespace clumen::stitching
