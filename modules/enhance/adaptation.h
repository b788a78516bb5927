// What handlers that adapt to a scene share: its statistics, and following them without flicker.
#pragma once

#include <chrono>
#include <optional>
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

/// Follows measurements slowly while a scene lasts, and at once when another takes its place.
class Adaptation {
public:
    using Time = std::optional<std::chrono::nanoseconds>;

    /// `seconds` is the time constant. A cut is where the numbers that describe the scene move by `cut`, on
    /// average, from one frame to the next.
    Adaptation(double seconds, double cut) : seconds_(seconds), cut_(cut) {}

    /// Frames with no time are taken to come at 30 a second.
    const std::vector<double>& follow(const std::vector<double>& measured, std::vector<double> scene,
                                      Time now);
    void reset() { state_.clear(); }

private:
    double seconds_;
    double cut_;
    /// Two lags in a row pass far less of a blinking light than one of twice the length.
    std::vector<double> halfway_;
    std::vector<double> state_;
    std::vector<double> scene_;
    Time then_;
};

/// 0 up to `from`, 1 from `to` on, and an S between.
double smooth_step(double value, double from, double to);

/// The power of two, from `least`, that divides a picture into at most `cells` squared cells.
int cell_size(int width, int height, int cells, int least);

}  // namespace clumen
