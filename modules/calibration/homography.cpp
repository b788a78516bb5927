#include "modules/calibration/homography.h"

#include <algorithm>

#include "modules/common/least_squares.h"

namespace clumen::calibration {

std::optional<Homography> Homography::fit(std::span<const Match> matches, bool perspective) {
    LeastSquares equations(perspective ? 8 : 6);
    for (const auto& [from, to] : matches) {
        equations.add({from.x, from.y, 1, 0, 0, 0, -from.x * to.x, -from.y * to.x}, to.x);
        equations.add({0, 0, 0, from.x, from.y, 1, -from.x * to.y, -from.y * to.y}, to.y);
    }
    const auto terms = equations.solve();
    if (!terms) return std::nullopt;
    Homography fitted;
    std::ranges::copy(*terms, fitted.h_.begin());
    return fitted;
}

Point Homography::operator()(Point from) const {
    const double depth = h_[6] * from.x + h_[7] * from.y + 1;
    return {(h_[0] * from.x + h_[1] * from.y + h_[2]) / depth,
            (h_[3] * from.x + h_[4] * from.y + h_[5]) / depth};
}

}  // namespace clumen::calibration
