#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace clumen::io {

/// A value that changes in steps.
struct Script {
    double initial = 0;
    /// By the first frame that has them.
    std::map<int64_t, double> changes;

    double at(int64_t frame) const {
        const auto next = changes.upper_bound(frame);
        return next == changes.begin() ? initial : std::prev(next)->second;
    }
};

/// The physics of a small sensor, its lens, and the light that it stands in.
struct SensorModel {
    /// Seconds, and kelvin.
    static constexpr double usual_exposure = 0.01;
    static constexpr double usual_temperature = 5000;

    /// White-balanced camera RGB to linear sRGB, by rows; each sums to 1.
    std::array<double, 9> color_matrix{1.66, -0.52, -0.14, -0.28, 1.54, -0.26, 0.02, -0.58, 1.56};
    /// The response of R, G and B to a white surface at the usual exposure and temperature, against the
    /// greatest that they can give.
    std::array<double, 3> illuminant{0.50, 0.95, 0.58};
    /// As a part of the range of codes: 64 at 10 bits.
    double black_level = 1.0 / 16;
    /// In electrons.
    double full_well = 12000;
    double read_noise = 3;
    uint64_t seed = 1;

    /// Stops above the usual light.
    Script light;
    Script temperature{usual_temperature};
    /// The frequency of the mains that the lamps flicker with, in hertz; 0 for none.
    double mains = 0;
    /// The place of the lens at which the scene is sharp. Without one, the focus is fixed.
    std::optional<Script> subject;
    /// The blur's standard deviation with the lens its whole travel away, as a part of the picture's height.
    double greatest_blur = 0.03;
    /// The share of the pixels that are stuck.
    double bad_pixels = 0;

    /// From what follows "sim:", such as "light=-2,light@30=2,flicker=50". Throws if it is wrong.
    static SensorModel parse(std::string_view text);

    /// As `illuminant`, at another temperature. Green stays the same.
    std::array<double, 3> white_at(double kelvin) const;
    /// The light between two times in seconds, where steady light gives 1 in the usual exposure.
    double light_between(double start, double end) const;
};

}  // namespace clumen::io
