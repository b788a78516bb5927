#include "tests/reference/sensor.h"

#include <algorithm>

#include "tests/reference/color.h"
#include "tests/reference/curves.h"

namespace clumen::reference {
namespace {

/// The weights, in eighths, of a filter that is symmetric about its row and its column.
struct Stencil {
    double centre = 0;
    double across = 0;
    double down = 0;
    double diagonal = 0;
    double two_across = 0;
    double two_down = 0;

    Stencil transposed() const { return {centre, down, across, diagonal, two_down, two_across}; }

    double at(const Plane& p, int x, int y) const {
        return (centre * p(x, y) + across * (p(x - 1, y) + p(x + 1, y)) + down * (p(x, y - 1) + p(x, y + 1)) +
                diagonal * (p(x - 1, y - 1) + p(x + 1, y - 1) + p(x - 1, y + 1) + p(x + 1, y + 1)) +
                two_across * (p(x - 2, y) + p(x + 2, y)) + two_down * (p(x, y - 2) + p(x, y + 2))) /
               8;
    }
};

/// Named for where the nearest samples of the missing colour lie.
struct Stencils {
    Stencil cross;
    Stencil row;
    Stencil corners;
};

constexpr Stencils bilinear{{0, 2, 2}, {0, 4, 0}, {0, 0, 0, 2}};
/// Malvar, He and Cutler, 2004.
constexpr Stencils malvar{{4, 2, 2, 0, -1, -1}, {5, 4, 0, -1, -1, 0.5}, {6, 0, 0, 2, -1.5, -1.5}};

Image linear_color(Image image) {
    if (image.model != ColorModel::Mosaic) image = to_rgb(std::move(image));
    return with_transfer(std::move(image), {Transfer::Linear});
}

}  // namespace

Image black_level(Image image, const std::vector<double>& levels, std::optional<double> white) {
    const double greatest = (1 << image.bits) - 1;
    return map_samples(std::move(image), [&](double value, int, int x, int y) {
        const double level = levels[(y % 2 * 2 + x % 2) % levels.size()];
        return (value * greatest - level) / (white.value_or(greatest) - level);
    });
}

Image white_balance(Image image, const Triple& gains, bool clip_highlights) {
    const Transfer curve = image.color.transfer;
    const Image linear = linear_color(std::move(image));
    const auto balance = [&](double value, int plane, int x, int y) {
        value *= gains[linear.color_at(plane, x, y)];
        return clip_highlights ? std::min(value, std::ranges::min(gains)) : value;
    };
    return with_transfer(map_samples(linear, balance), curve);
}

Image demosaic(const Image& mosaic, Demosaic method) {
    const Stencils& stencils = method == Demosaic::Malvar ? malvar : bilinear;
    const Plane& samples = mosaic.planes.front();
    Image rgb{.model = ColorModel::Rgb, .color = mosaic.color, .bits = mosaic.bits, .origin = mosaic.origin};
    for (int color = 0; color < 3; ++color) {
        rgb.planes.push_back(generate(samples.width, samples.height, [&](int x, int y) {
            if (mosaic.color_at(0, x, y) == color) return samples(x, y);
            const bool in_row = mosaic.color_at(0, x + 1, y) == color;
            const bool in_column = mosaic.color_at(0, x, y + 1) == color;
            if (in_row) return (in_column ? stencils.cross : stencils.row).at(samples, x, y);
            return (in_column ? stencils.row.transposed() : stencils.corners).at(samples, x, y);
        }));
    }
    return rgb;
}

Image color_matrix(Image image, const Matrix& matrix) {
    const Transfer curve = image.color.transfer;
    return with_transfer(transform(linear_color(to_rgb(std::move(image))), matrix), curve);
}

Image gamma(Image image, Transfer curve) {
    if (image.model == ColorModel::Yuv) image = to_rgb(std::move(image));
    if (image.color.transfer.curve == Transfer::Linear) image.color.transfer = curve;
    return map_samples(std::move(image),
                       [&](double value, int, int, int) { return apply_curve(curve, value); });
}

}  // namespace clumen::reference
