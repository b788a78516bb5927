// Pictures whose right answers are known, and measures of what comes out.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/reference/color.h"
#include "tests/support/frames.h"

namespace clumen::test {

/// RGB whose samples are `value(channel, x, y)`.
inline ref::Image rgb_image(int width, int height, Transfer::Curve curve,
                            const std::function<double(int, int, int)>& value) {
    ref::Image image{
        .model = ColorModel::Rgb, .color = {Primaries::Bt709, {curve}}, .origin = ColorModel::Rgb};
    for (int c = 0; c < 3; ++c)
        image.planes.push_back(ref::generate(width, height, [&](int x, int y) { return value(c, x, y); }));
    return image;
}

/// Small stones of many colours, with shadows among them.
inline double stones(int c, int x, int y) {
    const double shade = 0.08 + 0.56 * hashed(x / 6, y / 6, 7);
    return shade * (0.85 + 0.3 * hashed(x / 6, y / 6, c));
}

/// Over all channels.
inline double psnr(const ref::Image& a, const ref::Image& b) {
    double sum = 1e-12;
    double count = 0;
    for (size_t c = 0; c < a.planes.size(); ++c) {
        for (size_t i = 0; i < a.planes[c].samples.size(); ++i, ++count)
            sum += std::pow(a.planes[c].samples[i] - b.planes[c].samples[i], 2);
    }
    return -10 * std::log10(sum / count);
}

/// The first channel's, in 8-bit codes.
inline double mean_code(const Frame& frame) {
    const std::vector<double> samples = ref::decode(frame).planes[0].samples;
    return 255 * std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

/// The greatest change from one number to the next.
inline double greatest_step(const std::vector<double>& values) {
    double greatest = 0;
    for (size_t i = 1; i < values.size(); ++i)
        greatest = std::max(greatest, std::abs(values[i] - values[i - 1]));
    return greatest;
}

}  // namespace clumen::test
