// A camera whose every property is known, in front of a chart.
#pragma once

#include <cmath>
#include <random>

#include "modules/calibration/chart.h"
#include "tests/support/frames.h"

namespace clumen::test {

struct KnownCamera {
    using Point = calibration::Point;
    using Rgb = calibration::Rgb;

    /// Balanced camera colours to sRGB, and back.
    static constexpr std::array<double, 9> matrix{1.6, -0.5, -0.1, -0.3, 1.7, -0.4, 0, -0.6, 1.6};
    static constexpr std::array<double, 9> crosstalk{2.48 / 3.71, 0.86 / 3.71, 0.37 / 3.71,
                                                     0.48 / 3.71, 2.56 / 3.71, 0.67 / 3.71,
                                                     0.18 / 3.71, 0.96 / 3.71, 2.57 / 3.71};

    FrameFormat shape{"grbg12", 400, 300};
    double black = 256;
    Rgb light{0.5, 1, 0.625};
    double exposure = 0.7;
    double flare = 0;
    /// The light's logarithm rises by this much across the picture.
    double slope = 0;
    /// The lens passes 1 / (1 + vignetting * r^2), where r is 1 in the corners.
    Rgb vignetting{};
    double shot = 1e-4;
    double read = 1e-3;

    /// The chart is turned by `angle` about the picture's centre, and leans away to its right.
    double pitch = 36;
    double angle = 0;
    double lean = 0;
    bool mirrored = false;
    bool has_chart = true;
    /// A patch that something grey hides.
    int hidden = -1;

    calibration::Corners corners() const {
        calibration::Corners found;
        for (size_t i = 0; i < 4; ++i) {
            const double u = i % 2 == 0 ? -2.5 : 2.5;
            const double x = (mirrored ? -u : u) * pitch / (1 + lean * u);
            const double y = (i < 2 ? -1.5 : 1.5) * pitch / (1 + lean * u);
            found[i] = {shape.width / 2.0 + x * std::cos(angle) - y * std::sin(angle),
                        shape.height / 2.0 + x * std::sin(angle) + y * std::cos(angle)};
        }
        return found;
    }

    Rgb surface(double dx, double dy) const {
        const double x = (dx * std::cos(angle) + dy * std::sin(angle)) / pitch * (mirrored ? -1 : 1);
        const double u = x / (1 - lean * x);
        const double v = (dy * std::cos(angle) - dx * std::sin(angle)) / pitch * (1 + lean * u);
        if (!has_chart || std::abs(u) >= 3 || std::abs(v) >= 2) return {0.5, 0.5, 0.5};
        if (std::abs(u - std::round(u)) < 0.08 || std::abs(v - std::round(v)) < 0.08)
            return {0.02, 0.02, 0.02};
        const int patch = 6 * static_cast<int>(v + 2) + static_cast<int>(u + 3);
        return patch == hidden ? Rgb{0.5, 0.5, 0.5} : calibration::reference_colors()[patch];
    }

    Frame shoot() const {
        std::mt19937 random(7);
        std::normal_distribution<double> normal;
        const double white = std::exp2(shape.pixels.bits()) - 1;
        return paint(shape, [&](int, int x, int y) {
            const size_t c = std::string_view("rgb").find(shape.pixels.name()[y % 2 * 2 + x % 2]);
            const double dx = x + 0.5 - shape.width / 2.0;
            const double dy = y + 0.5 - shape.height / 2.0;
            const Rgb color = surface(dx, dy);
            const double r = std::hypot(dx, dy) * 2 / std::hypot(shape.width, shape.height);
            double value = crosstalk[3 * c] * color[0] + crosstalk[3 * c + 1] * color[1] +
                           crosstalk[3 * c + 2] * color[2];
            value =
                light[c] *
                (value * exposure * std::exp(slope * dx / shape.width) / (1 + vignetting[c] * r * r) + flare);
            value += normal(random) * std::sqrt(shot * value + read * read);
            return std::clamp(black + value * (white - black), 0.0, white);
        });
    }

    calibration::RawPicture picture() const {
        return calibration::RawPicture::unpack(
            shoot(), {{black, black, black, black}, std::exp2(shape.pixels.bits()) - 1});
    }
};

}  // namespace clumen::test
