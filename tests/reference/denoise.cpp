#include "tests/reference/denoise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace clumen::reference {
namespace {

using std::numbers::pi;

const Plane basis = generate(8, 8, [](int place, int frequency) {
    return std::cos((place + 0.5) * frequency * pi / 8) * std::sqrt(frequency == 0 ? 0.125 : 0.25);
});

/// The DCT of a block, or its inverse, from the definition.
Plane transform(Plane block, bool inverse) {
    for (int axis = 0; axis < 2; ++axis)
        block = generate(8, 8, [&](int x, int y) {
            double sum = 0;
            for (int i = 0; i < 8; ++i) sum += block(i, x) * (inverse ? basis(y, i) : basis(i, y));
            return sum;
        });
    return block;
}

Plane spectrum_at(const Plane& plane, int left, int top) {
    return transform(generate(8, 8, [&](int x, int y) { return plane(left + x, top + y); }), false);
}

struct Rule {
    double own;
    double side;
    int shifts;
    bool wiener;
};

Plane gains(const Plane& spectrum, double sigma, const Rule& rule) {
    const Plane squares = generate(8, 8, [&](int u, int v) {
        return u + v > 0 ? std::pow(spectrum(u, v), 2)
                         : std::pow(spectrum(1, 0), 2) + std::pow(spectrum(0, 1), 2);
    });
    return generate(8, 8, [&](int u, int v) {
        double energy = 0;
        for (int j = -1; j <= 1; ++j)
            for (int i = -1; i <= 1; ++i)
                energy += std::pow(rule.side, i * i + j * j) * squares(u + i, v + j);
        const double ratio = std::pow(rule.own * energy / sigma / sigma, rule.wiener ? 1 : 3);
        return u + v > 0 ? ratio / (ratio + 1) : 1;
    });
}

Plane shrink(const Plane& noisy, const Plane& guide, double sigma, const Rule& rule) {
    const auto taper = [](int place) { return std::pow(std::sin((place + 0.5) * pi / 8), 0.25); };
    std::vector<double> sums(noisy.samples.size());
    std::vector<double> weights(sums.size());
    const auto add_block = [&](int left, int top) {
        const Plane gain = gains(spectrum_at(guide, left, top), sigma, rule);
        const Plane spectrum = spectrum_at(noisy, left, top);
        const Plane block =
            transform(generate(8, 8, [&](int u, int v) { return spectrum(u, v) * gain(u, v); }), true);
        double passed = 0.4;
        for (const double each : gain.samples) passed += each * each;
        for (int y = std::max(top, 0); y < std::min(top + 8, noisy.height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + 8, noisy.width); ++x) {
                const double weight =
                    taper(x - left) * taper(y - top) / std::pow(passed, rule.wiener ? 1 : 0.5);
                sums[y * noisy.width + x] += weight * block(x - left, y - top);
                weights[y * noisy.width + x] += weight;
            }
        }
    };
    for (int shift = 0; shift < 8; shift += 8 / rule.shifts)
        for (int top = 3 * shift % 8 - 8; top < noisy.height; top += 8)
            for (int left = shift - 8; left < noisy.width; left += 8) add_block(left, top);
    return generate(noisy.width, noisy.height,
                    [&](int x, int y) { return sums[y * noisy.width + x] / weights[y * noisy.width + x]; });
}

Plane filter(const Plane& noisy, double sigma, bool color, bool best) {
    if (!best) return shrink(noisy, noisy, sigma, {color ? 0.048 : 0.069, 0.6, 4, false});
    const Plane guide =
        shrink(noisy, noisy, sigma, color ? Rule{0.06, 0.6, 8, false} : Rule{0.069, 0.53, 8, false});
    return shrink(noisy, guide, sigma, color ? Rule{0.21, 0.7, 8, true} : Rule{0.6, 0.22, 8, true});
}

Plane means(const Plane& plane, int across, int down) {
    return generate((plane.width + across - 1) / across, (plane.height + down - 1) / down, [&](int x, int y) {
        double sum = 0;
        for (int i = 0; i < across * down; ++i) sum += plane(x * across + i % across, y * down + i / across);
        return sum / across / down;
    });
}

Plane two_scales(const Plane& noisy, double sigma, Subsampling subsampling, bool color, bool best) {
    const int across = 4 >> subsampling.x;
    const int down = 4 >> subsampling.y;
    const Plane fine = filter(noisy, sigma, color, best);
    const Plane broad = filter(means(noisy, across, down), sigma / std::sqrt(across * down), color, best);
    const Plane kept = means(fine, across, down);
    return generate(noisy.width, noisy.height, [&](int x, int y) {
        const double u = std::clamp((x + 0.5) / across - 0.5, 0.0, broad.width - 1.0);
        const double v = std::clamp((y + 0.5) / down - 0.5, 0.0, broad.height - 1.0);
        double correction = 0;
        for (const int j : {static_cast<int>(v), static_cast<int>(v) + 1})
            for (const int i : {static_cast<int>(u), static_cast<int>(u) + 1})
                correction += (1 - std::abs(u - i)) * (1 - std::abs(v - j)) * (broad(i, j) - kept(i, j));
        return fine(x, y) + 0.85 * correction;
    });
}

Image rotate_colors(const Image& image, bool back) {
    if (image.model != ColorModel::Rgb) return image;
    constexpr std::array<std::array<double, 3>, 3> axes{{{1, 1, 1}, {1, 0, -1}, {1, -2, 1}}};
    const auto entry = [&](int axis, int color) {
        return axes[axis][color] / std::hypot(axes[axis][0], axes[axis][1], axes[axis][2]);
    };
    return map_samples(image, [&](double, int to, int x, int y) {
        double sum = 0;
        for (int from = 0; from < 3; ++from)
            sum += image.planes[from](x, y) * (back ? entry(from, to) : entry(to, from));
        return sum;
    });
}

}  // namespace

Image denoise(Image image, double sigma, bool best) {
    const bool limited = image.color.range == Range::Limited;
    image = rotate_colors(image, false);
    for (size_t c = 0; c < image.planes.size(); ++c) {
        const double span = limited ? (c > 0 ? 224 : 219) : 255;
        const Subsampling subsampling =
            c > 0 && image.model == ColorModel::Yuv ? image.chroma : Subsampling{};
        image.planes[c] = two_scales(image.planes[c], sigma / span, subsampling, c > 0, best);
    }
    return map_samples(rotate_colors(image, true), [&](double value, int plane, int, int) {
        if (plane > 0 && image.model == ColorModel::Yuv) return value;
        const auto bias = [&](double room) {
            return std::min(0.4 * sigma * std::pow(std::max(1.2 - room / sigma / 2, 0.0), 4),
                            std::max(room, 0.0));
        };
        const double code = limited ? 16 + 219 * value : 255 * value;
        return value + (bias(255 - code) - bias(code)) / (limited ? 219 : 255);
    });
}

}  // namespace clumen::reference
