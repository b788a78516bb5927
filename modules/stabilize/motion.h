#pragma once

#include <array>

#include "modules/lens/vector.h"

namespace clumen::stabilize {

using lens::Vec2;
using lens::Vec3;

inline double dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

/// A small movement of the whole picture, in pixels: its centre's to the right and down, and its corners' as
/// it rolls clockwise and as it grows.
struct Motion {
    enum Axis { X, Y, Roll, Scale };

    std::array<double, 4> by{};

    Motion operator+(const Motion& other) const {
        return {{by[0] + other.by[0], by[1] + other.by[1], by[2] + other.by[2], by[3] + other.by[3]}};
    }
    Motion operator*(double factor) const {
        return {{by[0] * factor, by[1] * factor, by[2] * factor, by[3] * factor}};
    }
    Motion operator-(const Motion& other) const { return *this + other * -1; }
};

inline double dot(const Motion& a, const Motion& b) {
    return a.by[0] * b.by[0] + a.by[1] * b.by[1] + a.by[2] * b.by[2] + a.by[3] * b.by[3];
}

/// How the picture moved while a rolling shutter read it: where it was at its first row, a quarter of the way
/// down, three quarters and its last row, against its middle row.
struct Sweep {
    /// When those are, in readout times from the middle.
    static constexpr std::array moments{-0.5, -0.25, 0.25, 0.5};

    std::array<Motion, 4> at{};

    Sweep operator*(double factor) const {
        return {{at[0] * factor, at[1] * factor, at[2] * factor, at[3] * factor}};
    }
};

/// The picture that is steadied.
struct Extent {
    int width = 0;
    int height = 0;
    /// Along which the sensor was read: (0, 1) unless the picture has been turned.
    Vec2 reading{0, 1};

    Vec2 center() const { return {0.5 * (width - 1), 0.5 * (height - 1)}; }
    /// From the centre to a corner.
    double radius() const { return 0.5 * std::hypot(width, height); }
    /// The share of the readout time that one pixel across, and one down, takes.
    Vec2 pace() const { return {reading.x / width, reading.y / height}; }
};

}  // namespace clumen::stabilize
