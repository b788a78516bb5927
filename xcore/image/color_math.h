// Colour matrices, worked out in doubles on the host.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include <clumen/image/colorimetry.h>

namespace clumen {

struct Matrix3 {
    /// By rows; the identity unless given.
    std::array<double, 9> m{1, 0, 0, 0, 1, 0, 0, 0, 1};

    Matrix3 operator*(const Matrix3& right) const;
    Matrix3 inverse() const;
    std::vector<double> rows(int first = 0, int count = 3) const;
};

/// The sRGB curve.
inline double srgb_value(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

/// R, G, B to Y in 0..1 and U, V in -0.5..0.5.
Matrix3 rgb_to_yuv_matrix(YuvMatrix matrix);

/// Linear RGB to CIE XYZ, with white at D65 and a Y of 1.
Matrix3 rgb_to_xyz(Primaries primaries);

/// Between linear RGB spaces, all of which have a D65 white.
Matrix3 gamut_matrix(Primaries from, Primaries to);

}  // namespace clumen
