#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace clumen {

/// Counts of levels from 0 to 1, in eight equal bins to the stop. cl_kernel/isp/statistics.cl fills it.
class Histogram {
public:
    static constexpr int bins = 128;
    /// Sensors saturate a little under their greatest code. The last bin holds this level and all above.
    static constexpr double saturation = 0.98;

    /// Where a bin starts. `edge(bins)` is 1.
    static double edge(int bin);

    Histogram() = default;
    explicit Histogram(std::span<const int64_t> counts);

    /// The share of the samples that are in `bin`.
    double share_of(int bin) const { return above_[bin] - above_[bin + 1]; }
    double saturated_share() const { return share_of(bins - 1); }

    // These take the samples of a bin to be spread evenly over it.
    double share_above(double level) const;
    /// The level that the brightest `share` of the samples exceed.
    double level_below(double share) const;
    /// The mean level of the samples between two such shares.
    double mean_between(double brighter, double darker) const;

private:
    /// The share in each bin and those above it.
    std::array<double, bins + 1> above_{};
};

}  // namespace clumen
