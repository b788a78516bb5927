#include "modules/lens/rotation.h"

#include <algorithm>

namespace clumen::lens {
namespace {

Rotation from_columns(Vec3 x, Vec3 y, Vec3 z) {
    return {{{x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z}}};
}

}  // namespace

Rotation Rotation::from_angles(Angles angles) {
    return from_vector({0, radians(angles.yaw), 0}) * from_vector({radians(angles.pitch), 0, 0}) *
           from_vector({0, 0, radians(angles.roll)});
}

Rotation Rotation::from_vector(Vec3 turn) {
    const double angle = length(turn);
    if (angle == 0) return {};
    const Vec3 axis = turn * (1 / angle);
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    const auto turned = [&](Vec3 v) { return v * c + cross(axis, v) * s + axis * (dot(axis, v) * (1 - c)); };
    return from_columns(turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}));
}

Rotation Rotation::from_axes(Vec3 x, Vec3 y) {
    // The sum and difference of two unit vectors are square to each other, and favour neither.
    const Vec3 sum = normalized(normalized(x) + normalized(y));
    const Vec3 difference = normalized(normalized(x) - normalized(y));
    return from_columns(normalized(sum + difference), normalized(sum - difference), cross(difference, sum));
}

Angles Rotation::angles() const {
    const auto& m = matrix.m;
    const double level = std::hypot(m[3], m[4]);
    const double pitch = degrees(std::atan2(-m[5], level));
    // Straight up or down, yaw and roll are about one axis.
    if (level < 1e-9) return {degrees(std::atan2(-m[6], m[0])), pitch, 0};
    return {degrees(std::atan2(m[2], m[8])), pitch, degrees(std::atan2(m[3], m[4]))};
}

Vec3 Rotation::vector() const {
    const auto& m = matrix.m;
    const Vec3 sine = Vec3{m[7] - m[5], m[2] - m[6], m[3] - m[1]} * 0.5;
    const double cosine = (m[0] + m[4] + m[8] - 1) / 2;
    const double angle = std::atan2(length(sine), cosine);
    if (cosine > 0) return angle == 0 ? Vec3{} : normalized(sine) * angle;

    // The sine vanishes towards a half turn, but each row of the symmetric part lies along the axis.
    const Vec3 axis = std::max({Vec3{m[0] - cosine, (m[1] + m[3]) / 2, (m[2] + m[6]) / 2},
                                Vec3{(m[1] + m[3]) / 2, m[4] - cosine, (m[5] + m[7]) / 2},
                                Vec3{(m[2] + m[6]) / 2, (m[5] + m[7]) / 2, m[8] - cosine}},
                               [](Vec3 a, Vec3 b) { return length(a) < length(b); });
    return normalized(axis) * std::copysign(angle, dot(axis, sine));
}

Rotation Rotation::inverse() const {
    const auto& m = matrix.m;
    return from_columns({m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]});
}

}  // namespace clumen::lens
