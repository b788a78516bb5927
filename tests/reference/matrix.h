#pragma once

#include <array>

namespace clumen::reference {

using Triple = std::array<double, 3>;
/// By rows.
using Matrix = std::array<double, 9>;

inline Triple multiply(const Matrix& m, const Triple& v) {
    return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
            m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
}

inline Matrix invert(const Matrix& m) {
    const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
    Matrix adjugate{};
    for (int r = 0; r < 3; ++r)
        for (int c = 0; c < 3; ++c)
            adjugate[c * 3 + r] = at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
    const double determinant = m[0] * adjugate[0] + m[1] * adjugate[3] + m[2] * adjugate[6];
    for (double& entry : adjugate) entry /= determinant;
    return adjugate;
}

}  // namespace clumen::reference
