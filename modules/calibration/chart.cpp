#include "modules/calibration/chart.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <clumen/base/text.h>

namespace clumen::calibration {
namespace {

/// Of the distance between centres. It leaves room for a lens's distortion and for roughly placed corners.
constexpr double sampled_side = 0.4;
constexpr double least_pitch = 10;

/// Lightness, red against green, and blue against both, each less its mean.
std::array<std::array<double, patch_count>, 3> contrasts(const ChartColors& colors) {
    Rgb total{};
    for (const Rgb& color : colors)
        for (size_t c = 0; c < 3; ++c) total[c] += std::max(color[c], 1e-9);
    std::array<std::array<double, patch_count>, 3> axes{};
    for (size_t patch = 0; patch < patch_count; ++patch) {
        Rgb v{};
        for (size_t c = 0; c < 3; ++c) v[c] = std::sqrt(std::max(colors[patch][c], 0.0) / total[c]);
        axes[0][patch] = v[0] + v[1] + v[2];
        axes[1][patch] = v[0] - v[1];
        axes[2][patch] = 2 * v[2] - v[0] - v[1];
    }
    for (auto& axis : axes) {
        const double mean = std::accumulate(axis.begin(), axis.end(), 0.0) / patch_count;
        for (double& value : axis) value -= mean;
    }
    return axes;
}

/// From differences between neighbours, which uneven light does not reach. The greatest are hot pixels.
double variance_of(std::vector<double> squared_differences) {
    const auto mean = [&] {
        return std::accumulate(squared_differences.begin(), squared_differences.end(), 0.0) /
               static_cast<double>(squared_differences.size());
    };
    std::erase_if(squared_differences, [limit = 20 * mean()](double square) { return square > limit; });
    return mean() / 2;
}

Homography chart_to_pixels(const Corners& corners) {
    // Going round the outline, a chart turns the same way at each corner.
    const std::array outline{corners[0], corners[1], corners[3], corners[2]};
    int left_turns = 0;
    for (size_t i = 0; i < 4; ++i) {
        const Point a = outline[i];
        const Point b = outline[(i + 1) % 4];
        const Point c = outline[(i + 2) % 4];
        left_turns += (b.x - a.x) * (c.y - b.y) < (b.y - a.y) * (c.x - b.x);
        if (std::hypot(b.x - a.x, b.y - a.y) <
            least_pitch * (i % 2 == 0 ? chart_columns - 1 : chart_rows - 1))
            fail(ErrorCode::InvalidArgument,
                 "the corners are too close: patches must be {} pixels apart or more", least_pitch);
    }
    std::array<Homography::Match, 4> matches;
    for (size_t i = 0; i < 4; ++i) matches[i] = {place_of(corner_patches[i]), corners[i]};
    const auto fitted = Homography::fit(matches);
    if (!fitted || left_turns % 4 != 0)
        fail(ErrorCode::InvalidArgument,
             "the corners make no chart; give the centres of dark skin, bluish green, white and black, in "
             "that order");
    return *fitted;
}

Patch sample_patch(const RawPicture& picture, const Homography& to_pixels, int index, double ceiling) {
    const auto pixel = [&, centre = place_of(index)](double x, double y) {
        const Point found = to_pixels({centre.x + x * sampled_side, centre.y + y * sampled_side});
        if (!(found.x >= 0 && found.x < 2 * picture.columns - 2 && found.y >= 0 &&
              found.y < 2 * picture.rows))
            fail(ErrorCode::InvalidArgument, "the corners put patch {} outside the picture, which is {}x{}",
                 index + 1, 2 * picture.columns, 2 * picture.rows);
        return found;
    };
    const std::array outline{pixel(-0.5, -0.5), pixel(0.5, -0.5), pixel(0.5, 0.5), pixel(-0.5, 0.5)};

    constexpr int steps = 96;
    std::set<std::pair<int, int>> places;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; ++column) {
            const Point at = pixel(1.0 * column / steps - 0.5, 1.0 * row / steps - 0.5);
            places.emplace(static_cast<int>(at.x / 2), static_cast<int>(at.y / 2));
        }
    }
    std::vector<RawPicture::Block> blocks;
    std::array<std::vector<double>, 3> squares;
    for (const auto& [x, y] : places) {
        blocks.push_back(picture.at(x, y));
        for (size_t site = 0; site < 4; ++site)
            squares[(site + 1) / 2].push_back(std::pow(picture.at(x + 1, y)[site] - blocks.back()[site], 2));
    }
    return {Area::of(blocks, ceiling),
            {variance_of(squares[0]), variance_of(squares[1]), variance_of(squares[2])},
            pixel(0, 0),
            outline};
}

}  // namespace

const ChartColors& reference_colors() {
    static const ChartColors linear = [] {
        // X-Rite's published sRGB codes.
        // clang-format off
        ChartColors colors{{
            {115, 82, 68},   {194, 150, 130}, {98, 122, 157},  {87, 108, 67},   {133, 128, 177}, {103, 189, 170},
            {214, 126, 44},  {80, 91, 166},   {193, 90, 99},   {94, 60, 108},   {157, 188, 64},  {224, 163, 46},
            {56, 61, 150},   {70, 148, 73},   {175, 54, 60},   {231, 199, 31},  {187, 86, 149},  {8, 133, 161},
            {243, 243, 242}, {200, 200, 200}, {160, 160, 160}, {122, 122, 121}, {85, 85, 85},    {52, 52, 52}}};
        // clang-format on
        for (Rgb& color : colors)
            for (double& v : color)
                v = v / 255 <= 0.04045 ? v / 255 / 12.92 : std::pow((v / 255 + 0.055) / 1.055, 2.4);
        return colors;
    }();
    return linear;
}

double likeness(const ChartColors& seen) {
    static const auto expected = contrasts(reference_colors());
    const auto found = contrasts(seen);
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    double least = 1;
    for (size_t axis = 0; axis < 3; ++axis)
        least = std::min(
            least,
            dot(found[axis], expected[axis]) /
                std::sqrt(dot(found[axis], found[axis]) * dot(expected[axis], expected[axis]) + 1e-12));
    return least;
}

std::vector<Patch> sample_chart(const RawPicture& picture, const Corners& corners) {
    const Homography to_pixels = chart_to_pixels(corners);
    const double ceiling = picture.ceiling();
    std::vector<Patch> patches(patch_count);
    for (int index = 0; index < patch_count; ++index)
        patches[index] = sample_patch(picture, to_pixels, index, ceiling);
    return patches;
}

}  // namespace clumen::calibration
