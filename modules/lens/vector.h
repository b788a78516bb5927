// Points and directions. modules/lens/lens.h gives the axes.
#pragma once

#include <cmath>
#include <numbers>

namespace clumen::lens {

constexpr double radians(double angle) {
    return angle * std::numbers::pi / 180;
}

constexpr double degrees(double angle) {
    return angle * 180 / std::numbers::pi;
}

struct Vec2 {
    double x = 0;
    double y = 0;

    Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    Vec2 operator*(double factor) const { return {x * factor, y * factor}; }
    bool operator==(const Vec2&) const = default;
};

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    bool operator==(const Vec3&) const = default;
};

inline double dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double length(Vec2 v) {
    return std::sqrt(v.x * v.x + v.y * v.y);
}

inline double length(Vec3 v) {
    return std::sqrt(dot(v, v));
}

inline Vec3 normalized(Vec3 v) {
    return v * (1 / length(v));
}

/// In radians.
inline double angle_between(Vec3 a, Vec3 b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

}  // namespace clumen::lens
