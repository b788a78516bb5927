#include "modules/calibration/find_chart.h"

#include <algorithm>
#include <cmath>

#include "modules/calibration/flat_spots.h"

namespace clumen::calibration {
namespace {

/// Spots, each after its place on a lattice of whole numbers.
using Lattice = std::vector<Homography::Match>;

constexpr size_t least_spots = 8;
constexpr double least_chart_likeness = 0.7;
constexpr int chart_reach = chart_columns - 1;

struct Candidate {
    Corners corners;
    double score = 0;
};

double distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// The spots of about `seed`'s size that could be on one chart with it, nearest first.
std::vector<Spot> fellows_of(const Spot& seed, std::vector<Spot> spots) {
    const auto away = [&](const Spot& spot) { return distance(spot.centre, seed.centre); };
    std::erase_if(spots, [&](const Spot& spot) {
        return spot.side > 1.6 * seed.side || seed.side > 1.6 * spot.side ||
               away(spot) > 3 * chart_reach * seed.side;
    });
    std::ranges::sort(spots, {}, away);
    return spots;
}

/// From three spots, a ring at a time, so that the lattice follows perspective.
Lattice grow(Lattice lattice, const std::vector<Spot>& spots) {
    for (int ring = 1; ring <= chart_reach; ++ring) {
        Lattice backwards;
        for (const auto& [place, centre] : lattice) backwards.emplace_back(centre, place);
        const auto to_lattice = Homography::fit(backwards, lattice.size() >= least_spots);
        if (!to_lattice) return {};
        lattice.clear();
        for (const Spot& spot : spots) {
            const Point at = (*to_lattice)(spot.centre);
            const Point place{std::round(at.x), std::round(at.y)};
            if (std::max(std::abs(place.x), std::abs(place.y)) <= ring && distance(at, place) < 0.2)
                lattice.emplace_back(place, spot.centre);
        }
    }
    return lattice;
}

/// `pose` has a bit for flipping each axis, and one for swapping them.
Point posed(Point place, int pose, Point shift) {
    if (pose & 1) place.x = -place.x;
    if (pose & 2) place.y = -place.y;
    if (pose & 4) std::swap(place.x, place.y);
    return {place.x + shift.x, place.y + shift.y};
}

/// The chart, if the lattice's origin is patch `origin`.
std::optional<Candidate> lay_chart(const RawPicture& picture, const Lattice& lattice, int pose, int origin) {
    Lattice patches;
    for (const auto& [place, centre] : lattice) {
        const Point at = posed(place, pose, place_of(origin));
        if (at.x >= 0 && at.x < chart_columns && at.y >= 0 && at.y < chart_rows)
            patches.emplace_back(at, centre);
    }
    const auto to_blocks = patches.size() >= least_spots ? Homography::fit(patches) : std::nullopt;
    if (!to_blocks) return std::nullopt;
    ChartColors seen{};
    for (int patch = 0; patch < patch_count; ++patch) {
        const Point at = (*to_blocks)(place_of(patch));
        if (!(at.x >= 0 && at.x < picture.columns && at.y >= 0 && at.y < picture.rows)) return std::nullopt;
        seen[patch] = picture.color(static_cast<int>(at.x), static_cast<int>(at.y));
    }
    const double alike = likeness(seen);
    if (alike < least_chart_likeness) return std::nullopt;
    // Among views of the same chart, the one with the most spots is placed best.
    Candidate candidate{.score = alike + 0.01 * static_cast<double>(patches.size())};
    for (size_t i = 0; i < 4; ++i) candidate.corners[i] = (*to_blocks)(place_of(corner_patches[i]));
    return candidate;
}

/// Around `seed`, along the lines to its nearest fellow and to the nearest in another direction.
Lattice lattice_around(const Spot& seed, const std::vector<Spot>& spots) {
    const std::vector<Spot> fellows = fellows_of(seed, spots);
    if (fellows.size() < least_spots) return {};
    const Point from = seed.centre;
    const Point along = fellows[1].centre;
    for (const Spot& other : std::span(fellows).subspan(2, 4)) {
        const Point across = other.centre;
        const double area =
            (along.x - from.x) * (across.y - from.y) - (along.y - from.y) * (across.x - from.x);
        if (std::abs(area) > 0.8 * distance(from, along) * distance(from, across))
            return grow({{{0, 0}, from}, {{1, 0}, along}, {{0, 1}, across}}, fellows);
    }
    return {};
}

std::vector<Candidate> candidates_among(const RawPicture& picture, const std::vector<Spot>& spots) {
    std::vector<Candidate> candidates;
    for (const Spot& seed : spots) {
        const Lattice lattice = lattice_around(seed, spots);
        for (int pose = 0; pose < 8 && lattice.size() >= least_spots; ++pose)
            for (int origin = 0; origin < patch_count; ++origin)
                if (const auto found = lay_chart(picture, lattice, pose, origin))
                    candidates.push_back(*found);
    }
    return candidates;
}

}  // namespace

std::optional<Corners> find_chart(const RawPicture& picture) {
    // Each halving quietens noise and sharpens soft edges, until the patches are too small.
    constexpr int largest_searched = 1000;
    constexpr int smallest_searched = 24;
    std::optional<Candidate> best;
    double pixels_per_block = 2;
    for (RawPicture level = picture; std::min(level.columns, level.rows) >= smallest_searched;
         level = level.halved(), pixels_per_block *= 2) {
        if (std::max(level.columns, level.rows) > largest_searched) continue;
        for (const double tolerance : {0.05, 0.1, 0.2}) {
            for (Candidate candidate : candidates_among(level, find_flat_spots(level, tolerance))) {
                for (Point& corner : candidate.corners)
                    corner = {corner.x * pixels_per_block, corner.y * pixels_per_block};
                if (!best || candidate.score > best->score) best = candidate;
            }
        }
    }
    return best ? std::optional(best->corners) : std::nullopt;
}

}  // namespace clumen::calibration
