#pragma once

#include <clumen/image/color_math.h>

#include "modules/lens/vector.h"

namespace clumen::lens {

inline Vec3 operator*(const Matrix3& matrix, Vec3 v) {
    const auto& m = matrix.m;
    return {dot({m[0], m[1], m[2]}, v), dot({m[3], m[4], m[5]}, v), dot({m[6], m[7], m[8]}, v)};
}

/// How a camera is turned, in degrees, in this order and each about the camera's own axis.
struct Angles {
    double yaw = 0;    ///< To the right, about y.
    double pitch = 0;  ///< Up, about x.
    double roll = 0;   ///< Clockwise as seen from behind, about z.
};

/// A camera's rotation takes directions in its own axes to those of what it is mounted in.
struct Rotation {
    Matrix3 matrix;

    static Rotation from_angles(Angles angles);
    /// Right-handed about `turn`, by its length in radians, as OpenCV's `Rodrigues`.
    static Rotation from_vector(Vec3 turn);
    /// The nearest to one whose columns are these, which need be neither of unit length nor quite square.
    static Rotation from_axes(Vec3 x, Vec3 y);

    /// With a pitch from -90 to 90.
    Angles angles() const;
    /// No longer than pi.
    Vec3 vector() const;
    Rotation inverse() const;

    Rotation operator*(const Rotation& first) const { return {matrix * first.matrix}; }
    Vec3 operator*(Vec3 direction) const { return matrix * direction; }
};

}  // namespace clumen::lens
