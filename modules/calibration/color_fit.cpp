#include "modules/calibration/color_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <clumen/base/text.h>

#include "modules/common/least_squares.h"

namespace clumen::calibration {
namespace {

constexpr int least_patches = 16;
constexpr double least_likeness = 0.5;
/// Of the lightest grey's weakest colour.
constexpr double least_signal = 0.004;

Rgb times(const Matrix3& matrix, const Rgb& color) {
    Rgb product{};
    for (size_t i = 0; i < 9; ++i) product[i / 3] += matrix.m[i] * color[i % 3];
    return product;
}

/// CIE 1976 L*a*b*, of linear sRGB.
Rgb lab_of(const Rgb& color) {
    static const Matrix3 to_xyz = rgb_to_xyz(Primaries::Bt709);
    static const Rgb white = times(to_xyz, {1, 1, 1});
    Rgb f = times(to_xyz, color);
    for (size_t c = 0; c < 3; ++c) {
        const double share = f[c] / white[c];
        f[c] = share > 216.0 / 24389 ? std::cbrt(share) : (24389.0 / 27 * share + 16) / 116;
    }
    return {116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

Vector difference(const Rgb& color, double exposure, int patch) {
    const Rgb seen = lab_of({color[0] * exposure, color[1] * exposure, color[2] * exposure});
    const Rgb expected = lab_of(reference_colors()[patch]);
    return {seen[0] - expected[0], seen[1] - expected[1], seen[2] - expected[2]};
}

double length(const Vector& error) {
    return std::hypot(error[0], error[1], error[2]);
}

std::vector<int> unclipped(const ChartShot& shot, int first = 0, int end = patch_count) {
    std::vector<int> indexes;
    for (int patch = first; patch < end; ++patch)
        if (!shot.patches[patch].clipped) indexes.push_back(patch);
    return indexes;
}

/// White is a little yellow, and black is mostly flare.
std::vector<int> greys_of(const ChartShot& shot) {
    return unclipped(shot, white_patch + 1, patch_count - 1);
}

/// For each colour, the chart's greys over the developed ones.
Rgb shortfall(const ChartShot& shot, const Development& development) {
    Rgb wanted{};
    Rgb found{};
    for (const int patch : greys_of(shot)) {
        const Rgb color = development(shot.patches[patch].mean, shot.shading[patch]);
        for (size_t c = 0; c < 3; ++c) {
            wanted[c] += reference_colors()[patch][c];
            found[c] += color[c];
        }
    }
    return {wanted[0] / found[0], wanted[1] / found[1], wanted[2] / found[2]};
}

/// The unknowns: the matrix off its diagonal, flare on the chart's own scale, and the light's logarithm as a
/// quadric.
struct Model {
    static constexpr size_t first_flare = 6;
    static constexpr size_t first_light = 9;
    static constexpr size_t size = 14;

    const ChartShot& shot;
    const Vector& x;

    Development development() const {
        Development result{.matrix = {{1 - x[0] - x[1], x[0], x[1], x[2], 1 - x[2] - x[3], x[3], x[4], x[5],
                                       1 - x[4] - x[5]}}};
        const Rgb scale = shot.gains_for_greys();
        for (size_t c = 0; c < 3; ++c) result.flare[c] = x[first_flare + c] / scale[c];
        result.gains = shot.gains_for_greys(result.flare);
        return result;
    }

    double light(int patch) const {
        const double u = place_of(patch).x * 2 / (chart_columns - 1) - 1;
        const double v = place_of(patch).y * 2 / (chart_rows - 1) - 1;
        const std::array terms{1.0, u, v, u * u, v * v};
        return std::exp(std::inner_product(terms.begin(), terms.end(), x.begin() + first_light, 0.0));
    }

    Errors patch_errors() const {
        const Development develop = development();
        Errors errors;
        for (const int patch : unclipped(shot))
            errors.push_back(
                difference(develop(shot.patches[patch].mean, shot.shading[patch]), 1 / light(patch), patch));
        return errors;
    }
};

void check_shot(const ChartShot& shot) {
    const std::vector<int> greys = greys_of(shot);
    const int usable = static_cast<int>(unclipped(shot).size());
    if (usable < least_patches || greys.size() < 2)
        fail(ErrorCode::BadData, "{} of the chart's patches are clipped; take the picture with less exposure",
             patch_count - usable);
    ChartColors seen{};
    std::ranges::transform(shot.patches, seen.begin(), &Patch::mean);
    if (std::ranges::none_of(seen, [](const Rgb& color) { return std::ranges::min(color) >= least_signal; }))
        fail(ErrorCode::BadData,
             "the chart is too dark; check the black level and the format's depth, or give it more exposure");
    if (likeness(seen) < least_likeness || std::ranges::min(shot.gains_for_greys()) <= 0)
        fail(ErrorCode::BadData,
             "the patches do not have a ColorChecker's colours; check the corners and their order, the Bayer "
             "order and the black level");
}

}  // namespace

Rgb Development::operator()(Rgb color, const Rgb& shading) const {
    for (size_t c = 0; c < 3; ++c) color[c] = (color[c] - flare[c]) / (1 - flare[c]) * shading[c] * gains[c];
    return times(matrix, color);
}

Rgb ChartShot::gains_for_greys(const Rgb& flare) const {
    return shortfall(*this, {.flare = flare});
}

std::vector<double> ChartShot::errors(const Development& development) const {
    const double exposure = shortfall(*this, development)[1];
    std::vector<double> lengths;
    for (const int patch : unclipped(*this))
        lengths.push_back(
            length(difference(development(patches[patch].mean, shading[patch]), exposure, patch)));
    return lengths;
}

double ChartShot::mean_error(const Development& development) const {
    const std::vector<double> each = errors(development);
    return std::accumulate(each.begin(), each.end(), 0.0) / static_cast<double>(each.size());
}

ColorFit fit_color(const ChartShot& shot) {
    check_shot(shot);
    const Vector best = minimise_lengths(Vector(Model::size), [&](const Vector& x) {
        return Model{shot, x}.patch_errors();
    });
    const Model model{shot, best};
    ColorFit fit{model.development()};
    const Errors errors = model.patch_errors();
    for (const Vector& error : errors) fit.residual += length(error) / static_cast<double>(errors.size());
    Vector lights(patch_count);
    for (int patch = 0; patch < patch_count; ++patch) lights[patch] = model.light(patch);
    fit.unevenness = std::ranges::max(lights) / std::ranges::min(lights);
    return fit;
}

}  // namespace clumen::calibration
