#include "modules/stitch/photometry.h"

#include <cmath>
#include <numeric>

#include "modules/common/least_squares.h"

namespace clumen::stitching {
namespace {

using calibration::Vector;

std::array<float, 2> vignetting_terms(float radius2) {
    const float fourth = radius2 * radius2;
    return {fourth, fourth * fourth * fourth * fourth};
}

/// `factors · unknowns = value`.
struct Equation {
    Vector factors;
    double value;
    double weight;
};

/// Least squares that soon loses interest in errors above `noise`. `sizes` are the unknowns' likely sizes.
Vector robust_fit(const std::vector<Equation>& equations, const Vector& sizes, double noise) {
    Vector found(sizes.size());
    for (const double scale : {30 * noise, 4 * noise, 2 * noise, noise}) {
        calibration::LeastSquares fit(sizes.size());
        for (size_t unknown = 0; unknown < sizes.size(); ++unknown) {
            Vector alone(sizes.size());
            alone[unknown] = 1;
            fit.add(alone, 0, std::pow(noise / sizes[unknown], 2));
        }
        for (const auto& [factors, value, weight] : equations) {
            const double error =
                std::inner_product(factors.begin(), factors.end(), found.begin(), -value) / scale;
            fit.add(factors, value, weight / (1 + error * error));
        }
        found = fit.solve().value_or(found);
    }
    return found;
}

}  // namespace

void Photometry::apply(int camera, Side& side) const {
    const Camera own = cameras[camera];
    for (int knot = 0; knot < side.chroma[0].length(); ++knot) {
        const int middle = knot * knot_columns + knot_columns / 2;
        Column gain = side.radius2[middle];
        for (float& value : gain) {
            const auto terms = vignetting_terms(value);
            value = 1 + (own.gain + vignetting[0] * terms[0] + vignetting[1] * terms[1]) / 64;
        }
        // Near enough to the exponential, and vectorised.
        for (int squarings = 0; squarings < 6; ++squarings)
            for (float& value : gain) value *= value;
        for (int i = 0; i < knot_columns; ++i) {
            Column& luma = side.luma.columns[knot * knot_columns + i];
            for (int row = 0; row < strip_rows; ++row) luma[row] *= gain[row];
        }
        const Column luma = side.luma[middle];
        for (int i = 0; i < 2; ++i) {
            Column& chroma = side.chroma[i].columns[knot];
            for (int row = 0; row < strip_rows; ++row)
                chroma[row] = chroma[row] * gain[row] + own.tint[i] * luma[row];
        }
    }
}

void Photometry::approach(const Photometry& target, float share) {
    const auto move = [share](float& value, float to) { value += share * (to - value); };
    for (size_t index = 0; index < cameras.size(); ++index) {
        move(cameras[index].gain, target.cameras[index].gain);
        for (int i = 0; i < 2; ++i) move(cameras[index].tint[i], target.cameras[index].tint[i]);
    }
    for (int i = 0; i < 2; ++i) move(vignetting[i], target.vignetting[i]);
}

namespace {

constexpr int swatch_rows = 4;

/// Fills in one side of a swatch, and says whether that is fit to use.
bool add_side(Swatch& swatch, int index, const Side& side, int knot, int top) {
    constexpr float darkest = 0.05F;
    constexpr float clipped = 0.96F;
    constexpr float rim_steps = 4;
    const int middle = knot * knot_columns + knot_columns / 2;
    if (top < 0 || top + swatch_rows > strip_rows) return false;
    for (int row = top; row < top + swatch_rows; ++row) {
        if (side.inside[middle][row] < rim_steps) return false;
        for (int column = knot * knot_columns; column < (knot + 1) * knot_columns; ++column) {
            const float luma = side.luma[column][row];
            // Values above white are of a picture that does not clip there.
            if (luma > clipped && luma < 1.1F) return false;
            swatch.yuv[index][0] += luma / (swatch_rows * knot_columns);
        }
        for (int i = 0; i < 2; ++i) swatch.yuv[index][1 + i] += side.chroma[i][knot][row] / swatch_rows;
        swatch.radius2[index] += side.radius2[middle][row] / swatch_rows;
    }
    return swatch.yuv[index][0] > darkest;
}

}  // namespace

std::vector<Swatch> take_swatches(const Strip& strip, const Course& course, std::array<int, 2> cameras) {
    std::vector<Swatch> swatches;
    for (int knot = 0; knot < std::ssize(course); ++knot) {
        const int shift = static_cast<int>(std::lround(course[knot].across));
        for (int top = knot % 2 * swatch_rows - shift / 2; top < strip_rows; top += 2 * swatch_rows)
            if (Swatch swatch{cameras};
                add_side(swatch, 0, strip[0], knot, top) && add_side(swatch, 1, strip[1], knot, top + shift))
                swatches.push_back(swatch);
    }
    return swatches;
}

Photometry fit_photometry(std::span<const Swatch> swatches, int cameras) {
    std::vector<Equation> gains;
    std::array<std::vector<Equation>, 2> tints;
    for (const auto& [pair, yuv, radius2] : swatches) {
        Vector factors(cameras);
        factors[pair[0]] = 1;
        factors[pair[1]] = -1;
        // Noise and flare are a greater share of what is dark.
        const double weight = std::pow(std::min({yuv[0][0], yuv[1][0], 0.4F}) / 0.4, 2);
        for (int i = 0; i < 2; ++i)
            tints[i].push_back({factors, yuv[1][1 + i] / yuv[1][0] - yuv[0][1 + i] / yuv[0][0], weight});
        for (int i = 0; i < 2; ++i)
            factors.push_back(vignetting_terms(radius2[0])[i] - vignetting_terms(radius2[1])[i]);
        gains.push_back({std::move(factors), std::log(yuv[1][0] / yuv[0][0]), weight});
    }
    Vector sizes(cameras, 0.3);
    sizes.insert(sizes.end(), {0.1, 0.05});
    const Vector gain = robust_fit(gains, sizes, 0.03);
    const Vector u = robust_fit(tints[0], Vector(cameras, 0.05), 0.015);
    const Vector v = robust_fit(tints[1], Vector(cameras, 0.05), 0.015);

    // The gains' mean is 0. A camera that is dimmed shows its clipped highlights as grey, so all are raised
    // until none is, as far as a tenth.
    const double lift = std::min(-*std::min_element(gain.begin(), gain.begin() + cameras), 0.1);
    const auto within = [](double value, double limit) {
        return static_cast<float>(std::clamp(value, -limit, limit));
    };
    Photometry found{.vignetting = {within(gain[cameras], 0.7), within(gain[cameras + 1], 0.7)}};
    for (int camera = 0; camera < cameras; ++camera)
        found.cameras.push_back(
            {within(gain[camera] + lift, 1.5), {within(u[camera], 0.2), within(v[camera], 0.2)}});
    return found;
}

}  // namespace clumen::stitching
