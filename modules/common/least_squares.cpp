#include "modules/common/least_squares.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace clumen::calibration {
namespace {

double soft_length(const Vector& error) {
    return std::sqrt(std::inner_product(error.begin(), error.end(), error.begin(), 1.0));
}

double cost_of(const Errors& errors) {
    return std::transform_reduce(errors.begin(), errors.end(), 0.0, std::plus(), soft_length);
}

/// The equations for a step from `x`.
LeastSquares linearised(const Vector& x, const std::function<Errors(const Vector&)>& errors_at) {
    constexpr double nudge = 1e-6;
    const Errors errors = errors_at(x);
    std::vector<Errors> nudged;
    for (size_t i = 0; i < x.size(); ++i) {
        Vector near = x;
        near[i] += nudge;
        nudged.push_back(errors_at(near));
    }
    LeastSquares step(x.size());
    Vector slopes(x.size());
    for (size_t error = 0; error < errors.size(); ++error) {
        for (size_t part = 0; part < errors[error].size(); ++part) {
            for (size_t i = 0; i < x.size(); ++i)
                slopes[i] = (nudged[i][error][part] - errors[error][part]) / nudge;
            step.add(slopes, -errors[error][part], 1 / soft_length(errors[error]));
        }
    }
    return step;
}

}  // namespace

void LeastSquares::add(const Vector& factors, double value, double weight) {
    for (size_t row = 0; row < rows_.size(); ++row) {
        for (size_t column = 0; column < rows_.size(); ++column)
            rows_[row][column] += weight * factors[row] * factors[column];
        rows_[row].back() += weight * factors[row] * value;
    }
}

// Normal equations are positive definite or singular, so elimination needs no pivoting.
std::optional<Vector> LeastSquares::solve() const {
    std::vector<Vector> rows = rows_;
    for (size_t pivot = 0; pivot < rows.size(); ++pivot) {
        if (!(rows[pivot][pivot] > 1e-12 * rows_[pivot][pivot])) return std::nullopt;
        for (size_t row = 0; row < rows.size(); ++row) {
            const double share = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (size_t column = pivot; column <= rows.size(); ++column)
                rows[row][column] -= share * rows[pivot][column];
        }
    }
    Vector x(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) x[row] = rows[row].back() / rows[row][row];
    return x;
}

Vector minimise_lengths(Vector start, const std::function<Errors(const Vector&)>& errors_at) {
    Vector x = std::move(start);
    double cost = cost_of(errors_at(x));
    double damping = 1;
    for (int round = 0; round < 200 && damping < 1e9; ++round) {
        LeastSquares equations = linearised(x, errors_at);
        for (size_t i = 0; i < x.size(); ++i) {
            Vector alone(x.size());
            alone[i] = 1;
            equations.add(alone, 0, damping);
        }
        Vector next = equations.solve().value_or(Vector(x.size()));
        std::ranges::transform(next, x, next.begin(), std::plus());
        const double next_cost = cost_of(errors_at(next));
        const bool better = next_cost < cost;
        damping *= better ? 0.3 : 10;
        if (!better) continue;
        x = std::move(next);
        if (std::exchange(cost, next_cost) - next_cost < 1e-8) break;
    }
    return x;
}

}  // namespace clumen::calibration
