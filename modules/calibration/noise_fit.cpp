#include "modules/calibration/noise_fit.h"

#include <algorithm>
#include <cmath>

#include "modules/common/least_squares.h"

namespace clumen::calibration {

std::optional<NoiseModel> fit_noise(const std::vector<Patch>& patches, double gain) {
    // A variance is known to a part of itself, so each round weighs the patches by the last round's line.
    std::optional<Vector> line = Vector{1, 0.1};
    for (int round = 0; round < 4 && line; ++round) {
        LeastSquares equations(2);
        for (const Patch& patch : patches) {
            for (size_t c = 0; c < 3 && !patch.clipped; ++c) {
                const double level = std::max(patch.mean[c], 0.0);
                equations.add({level, 1}, patch.variance[c],
                              std::pow((*line)[0] * level + (*line)[1] + 1e-12, -2));
            }
        }
        line = equations.solve();
        for (size_t term = 0; line && term < 2; ++term) (*line)[term] = std::max((*line)[term], 0.0);
    }
    if (!line) return std::nullopt;
    return NoiseModel{(*line)[0] / gain, std::sqrt((*line)[1]) / gain};
}

}  // namespace clumen::calibration
