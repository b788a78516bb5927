#include "modules/surround/matching.h"

#include <algorithm>

namespace clumen::surround {
namespace {

using namespace lens;

/// In metres from the vehicle. Nearer, a camera may see the body; farther, the ground is seldom bare.
constexpr double nearest_probe = 0.4;
constexpr double farthest_probe = 3;
/// Of the way to the gains that one frame calls for.
constexpr double pace = 0.08;
constexpr double greatest_gain = 2;

/// Two cameras, and a point on the ground near their seam.
struct Candidate {
    size_t first;
    size_t second;
    Vec3 point;
};

std::optional<Candidate> candidate_at(Vec3 point, const Rig& rig, const Outline& vehicle) {
    std::vector<std::pair<double, size_t>> claims;
    for (size_t i = 0; i < rig.cameras.size(); ++i) {
        const Camera& camera = rig.cameras[i];
        const Vec3 away{point.x - camera.position.x, 0, point.z - camera.position.z};
        if (camera.lens.sees(camera.ray_to(point)))
            claims.emplace_back(-dot(normalized(away), heading_of(camera, vehicle)), i);
    }
    std::ranges::sort(claims);
    if (claims.size() < 2 || claims[1].first - claims[0].first > 0.3) return std::nullopt;
    return Candidate{std::min(claims[0].second, claims[1].second),
                     std::max(claims[0].second, claims[1].second), point};
}

std::vector<Candidate> find_candidates(const Rig& rig, const Outline& vehicle) {
    constexpr int steps = 64;
    const Vec2 step = (vehicle.half_size + Vec2{farthest_probe, farthest_probe}) * (1.0 / steps);
    std::vector<Candidate> candidates;
    for (int row = -steps; row <= steps; ++row)
        for (int column = -steps; column <= steps; ++column) {
            const Vec3 point{vehicle.center.x + column * step.x, 0, vehicle.center.y + row * step.y};
            if (vehicle.distance_to(point) < nearest_probe) continue;
            if (const auto candidate = candidate_at(point, rig, vehicle)) candidates.push_back(*candidate);
        }
    return candidates;
}

/// How much brighter one camera is than another, as logarithms, and how many probes' worth say so.
struct Difference {
    std::array<double, 3> log_ratio{};
    double weight = 0;
};

/// Probes count for less as they near clipping or stray from the median, as under something that stands on
/// the ground. Nothing is cut off sharply, so noise cannot make the result jump.
Difference compare(const Matching::Colors& a, const Matching::Colors& b, const std::vector<int>& probes) {
    std::vector<std::pair<double, int>> ratios;
    for (const int i : probes) {
        // Float input may hold anything, and gains that were once not a number would stay so.
        if (!std::isfinite(a[0][i] + a[1][i] + a[2][i] + b[0][i] + b[1][i] + b[2][i])) continue;
        if (std::min(a[1][i], b[1][i]) > 0.01) ratios.emplace_back(std::log(a[1][i] / b[1][i]), i);
    }
    if (ratios.empty()) return {};
    std::ranges::sort(ratios);
    const double median = ratios[ratios.size() / 2].first;

    std::array<Vec2, 3> sums{};
    Difference difference;
    for (const auto& [ratio, i] : ratios) {
        const double brightest = std::max({a[0][i], a[1][i], a[2][i], b[0][i], b[1][i], b[2][i]});
        const double stray = std::min(std::abs(ratio - median) / 0.4, 1.0);
        const double weight = std::clamp((1 - brightest) / 0.06, 0.0, 1.0) * (1 - stray * stray);
        for (int c = 0; c < 3; ++c) sums[c] = sums[c] + Vec2{a[c][i], b[c][i]} * weight;
        difference.weight += weight;
    }
    for (int c = 0; c < 3; ++c)
        difference.log_ratio[c] = std::log(std::max(sums[c].x, 1e-3) / std::max(sums[c].y, 1e-3));
    return difference;
}

}  // namespace

Matching::Matching(const Rig& rig, const Outline& vehicle)
    : places_(rig.cameras.size(), std::vector<float>(2 * probe_count, 4)),
      log_gains_(3 * rig.cameras.size()) {
    const std::vector<Candidate> candidates = find_candidates(rig, vehicle);
    const size_t count = std::min<size_t>(candidates.size(), probe_count);
    for (size_t probe = 0; probe < count; ++probe) {
        const Candidate& chosen = candidates[probe * candidates.size() / count];
        for (const size_t index : {chosen.first, chosen.second}) {
            const Camera& camera = rig.cameras[index];
            const Vec2 place = camera.project(chosen.point - camera.position);
            places_[index][probe] = static_cast<float>(place.x);
            places_[index][probe_count + probe] = static_cast<float>(place.y);
        }
        auto overlap = std::ranges::find_if(overlaps_, [&](const Overlap& other) {
            return other.first == chosen.first && other.second == chosen.second;
        });
        if (overlap == overlaps_.end()) overlap = overlaps_.insert(overlap, {chosen.first, chosen.second});
        overlap->probes.push_back(static_cast<int>(probe));
    }
}

std::vector<double> Matching::update(std::span<const Colors> cameras, bool is_first) {
    std::vector<Difference> differences;
    differences.reserve(overlaps_.size());
    for (const Overlap& overlap : overlaps_)
        differences.push_back(compare(cameras[overlap.first], cameras[overlap.second], overlap.probes));

    // Least squares by relaxing one overlap's share at a time. Each step gives one camera what it takes from
    // another, so the picture as a whole keeps its brightness and colour.
    std::vector<double> wanted(log_gains_.size());
    for (int round = 0; round < 200; ++round)
        for (size_t i = 0; i < overlaps_.size(); ++i)
            for (int c = 0; c < 3; ++c) {
                double& first = wanted[3 * overlaps_[i].first + c];
                double& second = wanted[3 * overlaps_[i].second + c];
                const double trust = differences[i].weight / (differences[i].weight + 20);
                const double step = 0.03 * trust * (first + differences[i].log_ratio[c] - second);
                first -= step;
                second += step;
            }

    std::vector<double> gains(wanted.size());
    for (size_t i = 0; i < gains.size(); ++i) {
        const double target = std::clamp(wanted[i], -std::log(greatest_gain), std::log(greatest_gain));
        log_gains_[i] = is_first ? target : std::lerp(log_gains_[i], target, pace);
        gains[i] = std::exp(log_gains_[i]);
    }
    return gains;
}

}  // namespace clumen::surround
