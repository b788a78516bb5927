#include <tuple>

#include <clumen/image/color_math.h>

namespace clumen {
namespace {

/// CIE x and y of red, green and blue.
std::array<double, 6> chromaticities(Primaries primaries) {
    switch (primaries) {
        case Primaries::Bt601_625:
            return {0.640, 0.330, 0.290, 0.600, 0.150, 0.060};
        case Primaries::Bt601_525:
            return {0.630, 0.340, 0.310, 0.595, 0.155, 0.070};
        case Primaries::Bt2020:
            return {0.708, 0.292, 0.170, 0.797, 0.131, 0.046};
        case Primaries::DisplayP3:
            return {0.680, 0.320, 0.265, 0.690, 0.150, 0.060};
        default:
            return {0.640, 0.330, 0.300, 0.600, 0.150, 0.060};
    }
}

}  // namespace

Matrix3 Matrix3::operator*(const Matrix3& right) const {
    Matrix3 product;
    for (size_t row = 0; row < 9; row += 3)
        for (size_t column = 0; column < 3; ++column)
            product.m[row + column] = m[row] * right.m[column] + m[row + 1] * right.m[3 + column] +
                                      m[row + 2] * right.m[6 + column];
    return product;
}

Matrix3 Matrix3::inverse() const {
    const auto at = [&](size_t row, size_t column) { return m[row % 3 * 3 + column % 3]; };
    const auto cofactor = [&](size_t row, size_t column) {
        return at(row + 1, column + 1) * at(row + 2, column + 2) -
               at(row + 1, column + 2) * at(row + 2, column + 1);
    };
    const double determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
    Matrix3 result;
    for (size_t i = 0; i < 9; ++i) result.m[i] = cofactor(i % 3, i / 3) / determinant;
    return result;
}

std::vector<double> Matrix3::rows(int first, int count) const {
    return {m.begin() + 3 * first, m.begin() + 3 * (first + count)};
}

Matrix3 rgb_to_yuv_matrix(YuvMatrix matrix) {
    auto [r, b] = std::pair(0.2126, 0.0722);
    if (matrix == YuvMatrix::Bt601) std::tie(r, b) = std::pair(0.299, 0.114);
    if (matrix == YuvMatrix::Bt2020) std::tie(r, b) = std::pair(0.2627, 0.0593);
    const double g = 1 - r - b;
    const double u = 0.5 / (1 - b);
    const double v = 0.5 / (1 - r);
    return {{r, g, b, -r * u, -g * u, 0.5, 0.5, -g * v, -b * v}};
}

Matrix3 rgb_to_xyz(Primaries primaries) {
    const auto [rx, ry, gx, gy, bx, by] = chromaticities(primaries);
    const Matrix3 directions{{rx, gx, bx, ry, gy, by, 1 - rx - ry, 1 - gx - gy, 1 - bx - by}};
    const Matrix3 d65_in_first_column{{0.3127 / 0.3290, 0, 0, 1, 0, 0, 0.3583 / 0.3290, 0, 0}};
    const auto lengths = (directions.inverse() * d65_in_first_column).m;
    return directions * Matrix3{{lengths[0], 0, 0, 0, lengths[3], 0, 0, 0, lengths[6]}};
}

Matrix3 gamut_matrix(Primaries from, Primaries to) {
    return rgb_to_xyz(to).inverse() * rgb_to_xyz(from);
}

}  // namespace clumen
