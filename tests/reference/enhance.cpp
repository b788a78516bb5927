#include "tests/reference/enhance.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/reference/color.h"

namespace clumen::reference {
namespace {

using Taps = std::vector<double>;

Taps gaussian(double sigma) {
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    Taps taps;
    for (int i = -radius; i <= radius; ++i) taps.push_back(std::exp(-i * i / (2 * sigma * sigma)));
    return taps;
}

/// Along the direction (dx, dy), with the taps normalised.
Plane convolve(const Plane& plane, const Taps& taps, int dx, int dy) {
    const int radius = static_cast<int>(taps.size()) / 2;
    const double total = std::reduce(taps.begin(), taps.end());
    return generate(plane.width, plane.height, [&](int x, int y) {
        double sum = 0;
        for (int i = -radius; i <= radius; ++i) sum += taps[i + radius] * plane(x + i * dx, y + i * dy);
        return sum / total;
    });
}

Plane smooth(const Plane& plane, const Taps& across, const Taps& down) {
    return convolve(convolve(plane, across, 1, 0), down, 0, 1);
}

/// Lets `edit` change the planes as luma and, if there is any, chroma.
template <typename Edit>
Image as_yuv(Image image, Edit edit) {
    const bool rgb = image.model == ColorModel::Rgb;
    const Matrix matrix = yuv_from_rgb(YuvMatrix::Bt709);
    if (rgb) image = transform(std::move(image), matrix);
    edit(image.planes);
    if (rgb) image = transform(std::move(image), invert(matrix));
    return image;
}

}  // namespace

Image adjust(Image image, const Adjustment& by) {
    return as_yuv(std::move(image), [&](std::vector<Plane>& planes) {
        for (double& y : planes[0].samples) y = (y - 0.5) * by.contrast + 0.5 + by.brightness;
        if (planes.size() == 1) return;
        const double gain = by.contrast * by.saturation;
        const double angle = by.hue * std::numbers::pi / 180;
        for (size_t i = 0; i < planes[1].samples.size(); ++i) {
            const double u = planes[1].samples[i] * gain;
            const double v = planes[2].samples[i] * gain;
            planes[1].samples[i] = u * std::cos(angle) - v * std::sin(angle);
            planes[2].samples[i] = u * std::sin(angle) + v * std::cos(angle);
        }
    });
}

Image blur(Image image, double sigma) {
    for (int index = 0; Plane & plane : image.planes) {
        const Subsampling by = index++ == 0 ? Subsampling{} : image.chroma;
        plane = smooth(plane, gaussian(sigma / (1 << by.x)), gaussian(sigma / (1 << by.y)));
    }
    if (image.alpha) image.alpha = smooth(*image.alpha, gaussian(sigma), gaussian(sigma));
    return image;
}

Image sharpen(Image image, double amount) {
    return as_yuv(std::move(image), [&](std::vector<Plane>& planes) {
        const Plane soft = smooth(planes[0], {1, 2, 1}, {1, 2, 1});
        for (size_t i = 0; double& y : planes[0].samples) y += amount * (y - soft.samples[i++]);
    });
}

}  // namespace clumen::reference
