// Small dense fits.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace clumen::calibration {

using Vector = std::vector<double>;

/// Gathers equations, and finds what comes closest to meeting them all.
class LeastSquares {
public:
    explicit LeastSquares(size_t unknowns) : rows_(unknowns, Vector(unknowns + 1)) {}

    /// `factors · x = value`. `weight` multiplies its squared error.
    void add(const Vector& factors, double value, double weight = 1);
    /// Nothing if the equations leave an unknown open.
    std::optional<Vector> solve() const;

private:
    /// The normal equations, each with its right side last.
    std::vector<Vector> rows_;
};

using Errors = std::vector<Vector>;

/// The point near `start` with the least sum of the errors' lengths, so that one far-off error counts for
/// little. Lengths well below 1 count by their squares. Levenberg-Marquardt, reweighted at each step.
Vector minimise_lengths(Vector start, const std::function<Errors(const Vector&)>& errors_at);

}  // namespace clumen::calibration
