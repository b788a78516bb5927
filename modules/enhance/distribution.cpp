#include "modules/enhance/distribution.h"

#include <algorithm>

namespace clumen {

void Distribution::add(double value, double weight) {
    const double place = (value - least_) * per_unit_;
    weights_[place > 0 ? static_cast<size_t>(std::min(place, bins - 1.0)) : 0] += weight;
    total_ += weight;
}

std::vector<double> Distribution::quantiles(std::span<const double> shares) const {
    std::vector<double> values;
    size_t bin = 0;
    double below = 0;
    for (const double share : shares) {
        const double wanted = share * total_;
        while (bin + 1 < bins && below + weights_[bin] < wanted) below += weights_[bin++];
        const double within = weights_[bin] > 0 ? (wanted - below) / weights_[bin] : 0;
        values.push_back(least_ + (static_cast<double>(bin) + within) / per_unit_);
    }
    return values;
}

std::vector<double> Distribution::summary(size_t count) const {
    std::vector<double> shares(count);
    for (size_t i = 0; i < count; ++i)
        shares[i] = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    return quantiles(shares);
}

}  // namespace clumen
