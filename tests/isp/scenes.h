// Flat, noisy frames, and measures of what is left of the noise.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/run.h"

namespace clumen::test {

/// `mean(channel, x, y)` in codes, with Gaussian noise that is clipped as a sensor would clip it.
inline Frame noisy_frame(const FrameFormat& frame, const std::function<double(int, int, int)>& mean,
                         double sigma, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::normal_distribution noise(0.0, sigma);
    const double greatest = std::ldexp(1, frame.pixels.bits()) - 1;
    return paint(frame, [&](int channel, int x, int y) {
        return std::clamp(mean(channel, x, y) + noise(random), 0.0, greatest);
    });
}

/// The root mean square, in codes, of how far a channel lies from `mean`.
inline double error_of(const Frame& frame, int channel, const std::function<double(int, int, int)>& mean) {
    const ref::Plane plane = ref::read_codes(frame)[channel];
    double sum = 0;
    for (int y = 0; y < plane.height; ++y)
        for (int x = 0; x < plane.width; ++x) sum += std::pow(plane(x, y) - mean(channel, x, y), 2);
    return std::sqrt(sum / plane.samples.size());
}

/// At the device's own width, and in the scalar form that a GPU runs.
inline testing::AssertionResult agrees_wide_and_narrow(const Check& check) {
    const testing::AssertionResult wide = agrees(check);
    return wide ? agrees(check, Schedule{.lanes = 1}) : wide;
}

}  // namespace clumen::test
