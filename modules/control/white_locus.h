// The colours that light has for one camera.
#pragma once

#include <cmath>

#include "modules/control/statistics.h"
#include "modules/tuning/piecewise_linear.h"

namespace clumen {

/// The logarithms of R/G and B/G. A change of light moves every surface by nearly the same step.
struct Chroma {
    double red = 0;
    double blue = 0;

    /// The colour that `gains` make neutral, and the reverse.
    static Chroma balanced_by(const Gains& gains) {
        return {std::log(gains[1] / gains[0]), std::log(gains[1] / gains[2])};
    }
    Gains gains() const { return {std::exp(-red), 1, std::exp(-blue)}; }

    Chroma operator+(Chroma other) const { return {red + other.red, blue + other.blue}; }
    Chroma operator-(Chroma other) const { return {red - other.red, blue - other.blue}; }
    Chroma operator*(double factor) const { return {red * factor, blue * factor}; }
    double dot(Chroma other) const { return red * other.red + blue * other.blue; }
    double squared_length() const { return dot(*this); }
    /// `share` of the way to `other`.
    Chroma towards(Chroma other, double share) const { return *this + (other - *this) * share; }
};

/// Grey's colour at each temperature.
class WhiteLocus {
public:
    /// Grey's R/G and B/G by kelvin, as in a tuning. There must be a knot.
    using Curve = PiecewiseLinear<std::array<double, 2>>;

    explicit WhiteLocus(Curve curve, bool calibrated = true);
    /// Stand-ins for a camera that has no tuning, and for a developed picture.
    static WhiteLocus typical_sensor();
    static WhiteLocus srgb();

    /// Whether it was measured on this camera, so that light must lie near it.
    bool calibrated() const { return calibrated_; }
    /// Whether it is a single point, which leaves nothing to estimate.
    bool fixed() const { return points_.size() == 1; }

    Chroma at(double temperature) const;
    Chroma nearest(Chroma colour) const;
    double temperature_of(Chroma colour) const;

private:
    Bracket project(Chroma colour) const;

    Curve curve_;
    std::vector<Chroma> points_;
    bool calibrated_;
};

}  // namespace clumen
