#include "modules/enhance/haze.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "modules/enhance/adaptation.h"
#include "modules/enhance/distribution.h"

namespace clumen {
namespace {

using Color = std::array<double, 3>;

// What clear photographs are like, in values for display.
/// The darkest channel of a patch: usually, and in a picture of few shadows.
constexpr double usual_dark = 0.09;
constexpr double light_dark = 0.13;
constexpr double usual_mean = 0.39;
/// The span of luma in the patches that have most.
constexpr double usual_contrast = 0.645;

/// Past this, there is more noise than scene left to amplify.
constexpr double most_veil = 0.8;

double luma_of(const Color& color) {
    return std::inner_product(color.begin(), color.end(), Haze::luma_weights.begin(), 0.0);
}

/// A cell and its neighbours.
struct Patch {
    Color least;
    double luma;
    double contrast;
    /// From 0 to 1. A flat patch has no shadows, so it says nothing of haze.
    double texture;
};

/// The first line and the one past the last, without the black bars of a letterbox.
template <typename Luma>
std::pair<int, int> inside_bars(int lines, int length, Luma luma) {
    const auto is_black = [&](int line) {
        for (int along = 0; along < length; ++along)
            if (luma(line, along) > 0.02F) return false;
        return true;
    };
    int first = 0;
    int end = lines;
    while (first < end && is_black(first)) ++first;
    while (end > first && is_black(end - 1)) --end;
    // The next line may hold a part of the bar.
    return {first + (first > 0), end - (end < lines)};
}

std::vector<Patch> patches_of(const HazeCells& cells) {
    constexpr int radius = 2;
    const auto luma = [&](int y, int x) { return cells.luma[y * cells.columns + x]; };
    const auto rows = inside_bars(cells.rows, cells.columns, luma);
    const auto columns = inside_bars(cells.columns, cells.rows, [&](int x, int y) { return luma(y, x); });
    const auto least_at = [&](int at) {
        return std::array{cells.least[0][at], cells.least[1][at], cells.least[2][at]};
    };
    const auto patch_at = [&](int x, int y) {
        const auto own = least_at(y * cells.columns + x);
        auto least = own;
        float most = 0;
        for (int v = std::max(y - radius, rows.first); v < std::min(y + radius + 1, rows.second); ++v) {
            for (int u = std::max(x - radius, columns.first); u < std::min(x + radius + 1, columns.second);
                 ++u) {
                const auto other = least_at(v * cells.columns + u);
                least = {std::min(least[0], other[0]), std::min(least[1], other[1]),
                         std::min(least[2], other[2])};
                most = std::max(most, luma(v, u));
            }
        }
        const Color color{std::max(least[0], 0.0F), std::max(least[1], 0.0F), std::max(least[2], 0.0F)};
        const double depth = luma(y, x) - luma_of({own[0], own[1], own[2]});
        return Patch{color, luma(y, x), most - luma_of(color), std::clamp((depth - 0.004) / 0.08, 1e-4, 1.0)};
    };

    std::vector<Patch> patches;
    for (int y = rows.first; y < rows.second; y += radius)
        for (int x = columns.first; x < columns.second; x += radius) patches.push_back(patch_at(x, y));
    return patches;
}

/// The colour, at a luma of 1, of the shadows that are most filled in. The sky need not be in view.
Color tint_of(const std::vector<Patch>& patches) {
    Color sum{1e-9, 1e-9, 1e-9};
    for (const Patch& patch : patches) {
        const double dark = std::ranges::min(patch.least);
        for (size_t c = 0; c < 3; ++c) sum[c] += dark * dark * dark * dark * patch.least[c];
    }
    const double luma = luma_of(sum);
    for (double& channel : sum) channel = std::clamp(channel / luma, 0.75, 1.25);
    return sum;
}

double dark_of(const Patch& patch, const Color& tint) {
    return std::min({patch.least[0] / tint[0], patch.least[1] / tint[1], patch.least[2] / tint[2]});
}

/// Shadows tell how much light the haze adds, but not how much it takes away: a thin, bright haze and a
/// thick, dim one add the same. This leans to the one that leaves the picture as bright as most are.
double airlight_for(double added, double mean, double bright) {
    constexpr double lean = 0.7;
    const double gain = std::max((usual_mean - light_dark) / std::max(mean - added, 1e-3), 1.0001);
    const double least = 0.88 * bright;
    return std::lerp(
        least, std::clamp((gain * added - light_dark) / (gain - 1), least, std::max(least, 0.86)), lean);
}

double veil_over(double clear, double dark, double airlight) {
    return std::clamp((dark - clear) / std::max(airlight - clear, 0.05), 0.0, most_veil);
}

}  // namespace

double Haze::airlight_luma() const {
    return luma_of(airlight);
}

std::vector<double> Haze::numbers() const {
    return {airlight[0], airlight[1], airlight[2], certainty, thinnest, thickest};
}

Haze Haze::from(const std::vector<double>& numbers) {
    return {{numbers[0], numbers[1], numbers[2]}, numbers[3], numbers[4], numbers[5]};
}

std::array<double, 2> veil_line(double airlight) {
    const double slope = 1 / std::max(airlight - usual_dark, 0.05);
    return {slope, -usual_dark * slope};
}

Haze estimate_haze(const HazeCells& cells) {
    const std::vector<Patch> patches = patches_of(cells);
    if (patches.empty()) return {};
    const auto count = static_cast<double>(patches.size());
    const Color tint = tint_of(patches);
    Distribution darks(0, 2);
    Distribution contrasts(0, 2);
    Distribution lumas(0, 2);
    for (const Patch& patch : patches) {
        darks.add(dark_of(patch, tint), patch.texture);
        contrasts.add(patch.contrast, patch.texture);
        lumas.add(patch.luma);
    }
    const double darkest = darks.quantile(0.03);
    const double contrast = contrasts.quantile(0.9);
    const double bright = std::max(lumas.quantile(0.99), 0.1);
    // Haze lifts shadows and lowers contrast. Sand, snow and white walls do only the first.
    const double murk = darks.quantile(0.5) / std::max(contrast, 0.02);
    const double lightest = std::lerp(darkest, darks.quantile(0.9), 0.9 * smooth_step(murk, 0.75, 1.25));

    double added = 0;
    double mean = 0;
    for (const Patch& patch : patches) {
        added += std::min(dark_of(patch, tint), lightest) / count;
        mean += patch.luma / count;
    }
    const double airlight = airlight_for(added, mean, bright);
    const double evidence = std::max(smooth_step(darkest / bright, 0.1, 0.27), smooth_step(murk, 0.55, 1));
    const double thickest =
        std::max(std::min(veil_over(light_dark, lightest, airlight), 1 - contrast / usual_contrast),
                 veil_over(light_dark, darkest, airlight));
    return {.airlight = {airlight * tint[0], airlight * tint[1], airlight * tint[2]},
            .certainty = evidence * smooth_step(darks.total() / count, 0.002, 0.01),
            .thinnest = std::min(veil_over(usual_dark, darkest, airlight), thickest),
            .thickest = thickest};
}

}  // namespace clumen
