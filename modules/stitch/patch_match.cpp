#include "modules/stitch/patch_match.h"

#include <cmath>
#include <numeric>
#include <optional>

namespace clumen::stitching {
namespace {

constexpr int patch_columns = 16;
constexpr int patch_rows = 12;
constexpr int patch_samples = patch_columns * patch_rows;
constexpr int column_spacing = 8;
constexpr int row_spacing = 6;

/// A lens's rim is dark and soft, and a rough calibration puts it in the wrong place.
constexpr float rim_steps = 1.5;
/// The least standard deviation that counts as detail: about one 8-bit code.
constexpr double least_contrast = 0.004;
constexpr double least_correlation = 0.75;
constexpr double no_match = -1;

struct Offset {
    int along = 0;
    int across = 0;
};

/// A side's luma less its surroundings' mean, so that shading and flare count for little. `seen` is 1 or 0.
struct Detail {
    Band value;
    Band seen;
};

/// It reaches as far on either side, or else a slope would look like detail beside the rim.
float mean_around(int row, int radius, const Column& sum, const Column& weight) {
    int reach = std::min({radius, row, strip_rows - 1 - row});
    while (weight[row - reach] == 0 || weight[row + reach] == 0) --reach;
    float total = 0;
    float samples = 0;
    for (int near = row - reach; near <= row + reach; ++near) {
        total += sum[near];
        samples += weight[near];
    }
    return total / samples;
}

/// Only for `count` columns from `first`, which become its columns from 0.
Detail detail_of(const Side& side, int first, int count) {
    constexpr int radius = 3;
    Detail detail{{std::vector<Column>(count)}, {std::vector<Column>(count)}};
    for (int column = 0; column < count; ++column) {
        Column sum{};
        Column weight{};
        for (int near = first + column - radius; near <= first + column + radius; ++near) {
            const Column& luma = side.luma[near];
            const Column& inside = side.inside[near];
            for (int row = 0; row < strip_rows; ++row) {
                const float seen = inside[row] > rim_steps ? 1 : 0;
                sum[row] += seen * luma[row];
                weight[row] += seen;
            }
        }
        const int at = first + column;
        if (!side.luma.closed && (at < 0 || at >= side.luma.length())) continue;
        for (int row = 0; row < strip_rows; ++row) {
            if (side.inside[at][row] <= rim_steps) continue;
            detail.value.columns[column][row] = side.luma[at][row] - mean_around(row, radius, sum, weight);
            detail.seen.columns[column][row] = 1;
        }
    }
    return detail;
}

/// A patch with its corner at (`column`, `row`). An offset moves each side half of the way, so that a narrow
/// overlap serves for the widest search.
class Patch {
public:
    Patch(const std::array<Detail, 2>& sides, int column, int row)
        : sides_(sides), column_(column), row_(row) {}

    /// The normalised cross-correlation.
    double correlation(Offset offset) const {
        const int first_column = column_ - offset.along / 2;
        const int first_row = row_ - offset.across / 2;
        if (std::min(first_row, first_row + offset.across) < 0 ||
            std::max(first_row, first_row + offset.across) + patch_rows > strip_rows)
            return no_match;
        std::array<float, patch_rows> both{};
        std::array<float, patch_rows> first{};
        std::array<float, patch_rows> second{};
        std::array<float, patch_rows> seen{};
        for (int column = first_column; column < first_column + patch_columns; ++column) {
            const float* a = &sides_[0].value[column][first_row];
            const float* sees_a = &sides_[0].seen[column][first_row];
            const float* b = &sides_[1].value[column + offset.along][first_row + offset.across];
            const float* sees_b = &sides_[1].seen[column + offset.along][first_row + offset.across];
            for (int i = 0; i < patch_rows; ++i) {
                both[i] += a[i] * b[i];
                first[i] += a[i] * a[i] * sees_b[i];
                second[i] += b[i] * b[i] * sees_a[i];
                seen[i] += sees_a[i] * sees_b[i];
            }
        }
        const auto sum = [](const auto& parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); };
        const double floor = sum(seen) * least_contrast * least_contrast;
        if (sum(seen) < 0.5 * patch_samples || std::min(sum(first), sum(second)) < floor) return no_match;
        return sum(both) / std::sqrt(sum(first) * sum(second));
    }

    /// The best whole offset within `reach`, unless a distant one is nearly as good.
    std::optional<Offset> search(int reach) const {
        std::vector<std::pair<double, Offset>> tried;
        for (int along = -reach; along <= reach; ++along)
            for (int across = -reach; across <= reach; ++across)
                if (const double score = correlation({along, across}); score > least_correlation - 0.1)
                    // Of equals, as along an edge, the nearest.
                    tried.emplace_back(score - 0.002 * std::hypot(along, across), Offset{along, across});
        if (tried.empty()) return {};
        const auto best = *std::ranges::max_element(tried, {}, &std::pair<double, Offset>::first);
        for (const auto& [score, offset] : tried) {
            const Offset between{(offset.along + best.second.along) / 2,
                                 (offset.across + best.second.across) / 2};
            if (score > best.first - 0.05 && correlation(between) < score - 0.25) return {};
        }
        return best.first < least_correlation ? std::nullopt : std::optional(best.second);
    }

    /// From a whole offset to a fraction of a step, by the paraboloid through its neighbours' correlations.
    std::optional<PatchMatch> refine(Offset offset) const {
        std::array<std::array<double, 3>, 3> near{};
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j) {
                near[i][j] = correlation({offset.along + i - 1, offset.across + j - 1});
                if (near[i][j] == no_match) return {};
            }
        }
        // A little extra curvature keeps the peak of a ridge close by.
        const double uu = std::max(2 * near[1][1] - near[0][1] - near[2][1], 0.0);
        const double vv = std::max(2 * near[1][1] - near[1][0] - near[1][2], 0.0);
        const double limit = std::sqrt(uu * vv);
        const double uv = std::clamp((near[0][2] + near[2][0] - near[0][0] - near[2][2]) / 4, -limit, limit);
        const double extra = 0.01 * (uu + vv) + 1e-6;
        const double determinant = (uu + extra) * (vv + extra) - uv * uv;
        const double slope_u = (near[2][1] - near[0][1]) / 2;
        const double slope_v = (near[1][2] - near[1][0]) / 2;
        const double along = ((vv + extra) * slope_u - uv * slope_v) / determinant;
        const double across = ((uu + extra) * slope_v - uv * slope_u) / determinant;
        if (std::max(std::abs(along), std::abs(across)) > 1.5) return {};
        const double greater = (uu + vv) / 2 + std::hypot((uu - vv) / 2, uv);
        const double scale = 1 / (greater + (1 - near[1][1]) + 0.02);
        const int first_column = column_ - offset.along / 2;
        const int first_row = row_ - offset.across / 2;
        return PatchMatch{first_column + (patch_columns - 1) / 2.0,
                          first_row + (patch_rows - 1) / 2.0,
                          offset.along + along,
                          offset.across + across,
                          {uu * scale, uv * scale, vv * scale}};
    }

private:
    const std::array<Detail, 2>& sides_;
    int column_;
    int row_;
};

}  // namespace

std::vector<PatchMatch> match_patches(const Strip& strip, const PatchSearch& search) {
    const int margin = search.reach / 2 + 2;
    std::vector<PatchMatch> matches;
    for (int column = search.part * column_spacing; column < strip[0].luma.length();
         column += search.parts * column_spacing) {
        const std::array sides{detail_of(strip[0], column - margin, patch_columns + 2 * margin),
                               detail_of(strip[1], column - margin, patch_columns + 2 * margin)};
        for (int row = (strip_rows - patch_rows) / 2 % row_spacing; row + patch_rows <= strip_rows;
             row += row_spacing) {
            const Patch patch(sides, margin, row);
            // The second try is for lenses that overlap more than the rig says.
            if (patch.correlation({}) == no_match && patch.correlation({0, -search.reach / 2}) == no_match)
                continue;
            const std::optional<Offset> offset = patch.search(search.reach);
            std::optional<PatchMatch> match = offset ? patch.refine(*offset) : std::nullopt;
            if (!match) continue;
            match->column += column - margin;
            matches.push_back(*match);
        }
    }
    return matches;
}

}  // namespace clumen::stitching
