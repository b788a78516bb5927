// What handlers that adapt to a scene share: the cells that measure it, and following it without flicker.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

namespace clumen {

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
