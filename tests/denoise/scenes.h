// Scenes with a value at any place, so that they can move by fractions of a pixel, and their noisy frames.
#pragma once

#include "tests/isp/scenes.h"

namespace clumen::test {

/// The code of a channel at a pixel, on the 8-bit scale.
using Scene = std::function<double(int channel, double x, double y)>;

/// Slopes, hard edges, and fine texture that never repeats.
inline double landscape(int channel, double x, double y) {
    const double hills = std::sin(x / (19 + 5 * channel) + 2 * std::sin(y / 23));
    const double walls = std::tanh(12 * std::sin(x / 11 + std::cos(y / 9)));
    const double grass =
        std::sin(0.8 * x + 7 * std::sin(y / 7 + x / 29)) * (1 + std::tanh(4 * std::sin(y / 15)));
    return 128 + 30 * hills + (channel == 0 ? 25 * walls + 9 * grass : 6 * walls);
}

inline Scene plain(double code) {
    return [code](int, double, double) { return code; };
}

/// `scene` in the samples and codes of `frame`.
inline std::function<double(int, int, int)> sampled(const Scene& scene, const FrameFormat& frame) {
    return [scene, pixels = frame.pixels](int channel, int x, int y) {
        const Subsampling subsampling = pixels.subsampling(channel);
        return std::ldexp(scene(channel, x << subsampling.x, y << subsampling.y), pixels.bits() - 8);
    };
}

/// `sigma` is on the 8-bit scale too.
inline Frame shot(const FrameFormat& frame, const Scene& scene, double sigma, unsigned seed = 1) {
    return noisy_frame(frame, sampled(scene, frame), std::ldexp(sigma, frame.pixels.bits() - 8), seed);
}

/// The root mean square, on the 8-bit scale.
inline double error_from(const Scene& scene, const Frame& frame, int channel = 0) {
    return std::ldexp(error_of(frame, channel, sampled(scene, frame.format())),
                      8 - frame.format().pixels.bits());
}

inline double decibels_better(double error, double other_error) {
    return 20 * std::log10(other_error / error);
}

}  // namespace clumen::test
