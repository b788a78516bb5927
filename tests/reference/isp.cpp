#include "tests/reference/isp.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/reference/color.h"
#include "tests/reference/curves.h"

namespace clumen::reference {

Image bad_pixel(const Image& mosaic, double threshold) {
    const Plane& p = mosaic.planes[0];
    return map_samples(mosaic, [&](double own, int, int x, int y) {
        const int d = mosaic.color_at(0, x, y) == 1 ? 1 : 2;
        const auto cross = std::minmax({p(x - 2, y), p(x + 2, y), p(x, y - 2), p(x, y + 2)});
        const auto diagonals =
            std::minmax({p(x - d, y - d), p(x + d, y - d), p(x - d, y + d), p(x + d, y + d)});
        const auto [low, low_of_four] = std::minmax({cross.first, diagonals.first});
        const auto [high_of_four, high] = std::minmax({cross.second, diagonals.second});
        const auto beside = [&](int dx) { return p(x + dx, y) - (p(x + dx, y - 2) + p(x + dx, y + 2)) / 2; };
        const auto over = [&](int dy) { return p(x, y + dy) - (p(x - 2, y + dy) + p(x + 2, y + dy)) / 2; };
        const auto [dip, bump] = std::minmax({beside(-1), beside(1), over(-1), over(1), 0.0});

        const double down =
            std::pow(std::abs(beside(-1) - beside(1)) + std::abs(p(x, y - 2) - p(x, y + 2)) + 0.001, -2);
        const double across =
            std::pow(std::abs(over(-1) - over(1)) + std::abs(p(x - 2, y) - p(x + 2, y)) + 0.001, -2);
        const double estimate = (down * (p(x, y - 2) + p(x, y + 2) + beside(-1) + beside(1)) +
                                 across * (p(x - 2, y) + p(x + 2, y) + over(-1) + over(1))) /
                                (2 * (down + across));

        const double margin = threshold * std::sqrt(std::abs(high) + 0.01);
        double ceiling = high + 2 * bump;
        double floor = low + 2 * dip;
        if (own > 0.98) ceiling = std::min(high + bump, high_of_four + 4 * bump);
        if (high > 0.03 && own < 0.15 * low_of_four) floor = std::max(floor, low_of_four + 4 * dip);
        if (high > 0.03 && own < 0.15 * low) floor = std::max(floor, estimate - margin);
        return own > ceiling + margin || own < floor - margin ? estimate : own;
    });
}

Image raw_denoise(const Image& mosaic, const std::function<double(double, int)>& variance, int radius) {
    const Plane& p = mosaic.planes[0];
    const auto variance_at = [&](int x, int y) {
        return variance(std::max(p(x - 2, y) + p(x, y) + p(x + 2, y), 0.0) / 3, mosaic.color_at(0, x, y));
    };
    const auto smoothed = [&](int x, int y) {
        double sum = 0.5 * p(x, y);
        double total = 0.5;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                if ((!dx && !dy) || std::abs(dx * dy) == 4) continue;
                double distance = 0;
                for (const int v : {y & ~1, y | 1})
                    for (const int u : {x & ~1, x | 1})
                        distance += std::pow(p(u + 2 * dx, v + 2 * dy) - p(u, v), 2) / variance_at(u, v);
                const double weight = std::max(1 - distance / 30, 0.0);
                sum += weight * p(x + 2 * dx, y + 2 * dy);
                total += weight;
            }
        }
        return sum / total;
    };
    return map_samples(mosaic, [&](double, int, int x, int y) {
        if (mosaic.color_at(0, x, y) != 1) return smoothed(x, y);
        const double gap = smoothed(x ^ 1, y ^ 1) - smoothed(x, y);
        return smoothed(x, y) + gap / 2 * std::max(1 - gap * gap / (3 * variance_at(x, y)), 0.0);
    });
}

double tone(double light, double contrast, double headroom) {
    const double peak = std::exp2(headroom);
    light = std::clamp(light, 0.0, peak);
    if (light > 0.4) light = 0.4 + 1 / (1 / (light - 0.4) + 1 / 0.6 - 1 / (peak - 0.4));
    const double v = apply_curve({Transfer::Srgb}, light);
    return v + contrast * v * (1 - v) * (v - 0.4) / 0.6;
}

/// A colour is grey, plus some of a primary, plus some of a secondary. Each part's chroma moves on its own.
Image hue(Image yuv, const BySector& saturation, const BySector& shift) {
    const Matrix to_yuv = yuv_from_rgb(yuv.color.matrix);
    const Matrix to_rgb = invert(to_yuv);
    for (size_t i = 0; i < yuv.planes[1].samples.size(); ++i) {
        double& u = yuv.planes[1].samples[i];
        double& v = yuv.planes[2].samples[i];
        const Triple rgb = multiply(to_rgb, {0, u, v});
        std::array<size_t, 3> rising{0, 1, 2};
        std::ranges::sort(rising, {}, [&](size_t c) { return rgb[c]; });
        Triple primary{};
        primary[rising[2]] = rgb[rising[2]] - rgb[rising[1]];
        Triple secondary{};
        secondary[rising[2]] = secondary[rising[1]] = rgb[rising[1]] - rgb[rising[0]];
        u = v = 0;
        for (const auto& [part, sector] :
             {std::pair(primary, 2 * rising[2]), {secondary, (2 * rising[0] + 3) % 6}}) {
            const Triple its = multiply(to_yuv, part);
            const double angle = std::atan2(its[2], its[1]) + shift[sector] * std::numbers::pi / 180;
            u += saturation[sector] * std::hypot(its[1], its[2]) * std::cos(angle);
            v += saturation[sector] * std::hypot(its[1], its[2]) * std::sin(angle);
        }
    }
    return yuv;
}

Image chroma_denoise(Image yuv, double sigma, int radius) {
    const auto [sx, sy] = yuv.chroma;
    const Plane guide =
        generate(yuv.planes[1].width, yuv.planes[1].height, [&, across = sx, down = sy](int x, int y) {
            const auto luma = [&](int dx, int dy) {
                return yuv.planes[0](std::min((x << across) + dx, yuv.width() - 1),
                                     std::min((y << down) + dy, yuv.height() - 1));
            };
            return (luma(0, 0) + luma(across, 0) + luma(0, down) + luma(across, down)) / 4;
        });
    double limit_divisor = 1;
    for (int step = 1 << sx; step <= radius; step *= 2) {
        const Image before = yuv;
        yuv = map_samples(before, [&](double own, int index, int x, int y) {
            if (index == 0) return own;
            double sum = 0;
            double total = 0;
            for (int tap = 0; tap < 9; ++tap) {
                const int u = x + (tap % 3 - 1) * (step >> before.chroma.x);
                const int v = y + (tap / 3 - 1) * (step >> before.chroma.y);
                const auto change = [&](const Plane& plane) {
                    return (plane(u, v) - plane(x, y)) * 255 / sigma;
                };
                const double chroma = std::hypot(change(before.planes[1]), change(before.planes[2]));
                const double weight = std::max(
                    1 - std::pow(chroma * limit_divisor / 4, 2) - std::pow(change(guide) / 12, 2), 0.0);
                sum += weight * before.planes[index](u, v);
                total += weight;
            }
            return sum / total;
        });
        limit_divisor += 0.5;
    }
    return yuv;
}

}  // namespace clumen::reference
