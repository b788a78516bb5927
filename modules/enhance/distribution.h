#pragma once

#include <span>
#include <vector>

namespace clumen {

/// Weighted values between two bounds, in bins fine enough to stand in for sorting them.
class Distribution {
public:
    Distribution(double least, double most) : least_(least), per_unit_(bins / (most - least)) {}

    /// A value outside the bounds counts as the nearer one, and one that is not a number as the least.
    void add(double value, double weight = 1);
    double total() const { return total_; }

    /// The value that `share` of the weight lies below.
    double quantile(double share) const { return quantiles({&share, 1}).front(); }
    /// For rising shares.
    std::vector<double> quantiles(std::span<const double> shares) const;
    /// The middles of `count` equal shares.
    std::vector<double> summary(size_t count) const;

private:
    static constexpr size_t bins = 2048;

    double least_;
    double per_unit_;
    double total_ = 0;
    std::vector<double> weights_ = std::vector<double>(bins);
};

}  // namespace clumen
