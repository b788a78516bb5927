// Vectors, and the convex solids that the town is made of. Lengths are in metres, and y is up.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace clumen::scene {

/// A place, a direction, or a colour in linear sRGB.
struct Vec {
    float x = 0;
    float y = 0;
    float z = 0;

    Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec operator-(Vec other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec operator*(Vec other) const { return {x * other.x, y * other.y, z * other.z}; }
    Vec operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    float dot(Vec other) const { return x * other.x + y * other.y + z * other.z; }
    Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

inline Vec mix(Vec from, Vec to, float amount) {
    return from + (to - from) * std::clamp(amount, 0.0f, 1.0f);
}

struct Ray {
    Vec from;
    Vec along;

    Vec at(float distance) const { return from + along * distance; }
};

enum class Material { Plain, House, Roof, Stone, Needles, Awning, Portrait };

struct Hit {
    float distance = HUGE_VALF;
    Vec normal;
};

struct Solid {
    /// What lies behind it has `normal.dot(place) < offset`.
    struct Face {
        Vec normal;
        float offset;
    };

    Material material = Material::Plain;
    Vec color;
    /// The middle of its base, and its width, height and depth.
    Vec base;
    Vec size;
    std::vector<Face> faces;

    void cut(Vec normal, Vec through) { faces.push_back({normal.unit(), normal.unit().dot(through)}); }

    /// Whether the ray enters it before `nearest`, which it then replaces.
    bool meets(const Ray& ray, Hit& nearest) const {
        const Vec to_middle = base + Vec{0, size.y / 2, 0} - ray.from;
        const float ahead = to_middle.dot(ray.along);
        if (to_middle.dot(to_middle) - ahead * ahead > size.dot(size) / 4) return false;
        Hit entry{0};
        float exit = nearest.distance;
        for (const auto& [normal, offset] : faces) {
            const float closing = normal.dot(ray.along);
            const float distance = (offset - normal.dot(ray.from)) / closing;
            if (!std::signbit(closing))
                exit = std::min(exit, distance);
            else if (distance > entry.distance)
                entry = {distance, normal};
            if (entry.distance >= exit) return false;
        }
        if (entry.distance > 0) nearest = entry;
        return entry.distance > 0;
    }
};

}  // namespace clumen::scene
