#include "tools/scene/paint.h"

#include <cstdint>

namespace clumen::scene {
namespace {

float fraction(float value) {
    return value - std::floor(value);
}

/// Courses of blocks, each with a shade of its own, and dark joints.
float masonry(float u, float v, float width, float height) {
    const float row = std::floor(v / height);
    const float along = u / width + row / 2;
    const bool in_joint = fraction(along) * width < 0.1f * height || fraction(v / height) < 0.1f;
    return in_joint ? 0.5f
                    : 0.75f + 0.45f * random_at(static_cast<int>(std::floor(along)), static_cast<int>(row));
}

/// Plaster between timbers, with shuttered windows. `u` is from the wall's middle.
Vec house_wall(Vec plaster, float u, float v, float width) {
    constexpr float storey = 2.6f;
    const Vec timber{.07f, .035f, .02f};
    const float bay = width / std::round(width / 2.2f);
    const float across = std::abs(fraction((u + width / 2) / bay) - 0.5f) * bay;
    const float up = fraction(v / storey) * storey;
    if (v < 0.7f) return Vec{.3f, .28f, .25f} * masonry(u, v, 0.6f, 0.24f);
    if (up < 0.16f || std::abs(u) > width / 2 - 0.16f) return timber;
    if (across < 0.42f && up > 0.95f && up < 2.15f) {
        const bool in_frame = across < 0.03f || across > 0.36f || fraction((up - 0.92f) / 0.4f) < 0.15f;
        return in_frame ? Vec{.8f, .8f, .76f} : mix({.015f, .02f, .03f}, {.1f, .17f, .27f}, up - 1);
    }
    if (across < 0.76f && up > 0.95f && up < 2.15f)
        return mix({.03f, .14f, .1f}, {.25f, .04f, .03f}, 3 * plaster.z - 0.6f) * (0.6f + fraction(up * 8));
    if (across < 0.5f && up > 0.68f && up <= 0.95f)
        return clouds_at(u * 9, v * 9) > 0.5f ? Vec{.75f, .04f, .06f} : Vec{.05f, .16f, .03f};
    return plaster * (0.78f + 0.44f * clouds_at(u * 1.5f, v * 1.5f));
}

/// A face, shaded enough for a detector to take it for one. `u` and `v` run from -1 to 1.
Vec portrait(Vec skin, float u, float v) {
    const auto blob = [&](float x, float y, float width, float height) {
        return std::pow(std::hypot((std::abs(u) - x) / width, (v - y) / height), 2.0f);
    };
    if (std::max(std::abs(u), std::abs(v)) > 0.93f) return {.5f, .3f, .05f};
    Vec color = mix({.1f, .25f, .4f}, {.3f, .5f, .6f}, (v + 1) / 2);
    if (blob(0, 0.2f, 0.66f, 0.66f) < 1)
        color = Vec{.08f, .035f, .015f} * (0.4f + 1.4f * clouds_at(u * 30, v * 3));
    if (blob(0, -1.05f, 0.85f, 0.42f) < 1) color = {.4f, .04f, .05f};
    if (blob(0, -0.55f, 0.22f, 0.25f) < 1) color = skin * 0.6f;
    const float from_middle = blob(0, 0, 0.52f, 0.62f);
    if (from_middle >= 1) return color;
    color = skin * (1 - 0.35f * from_middle) * (1 - 0.65f * std::exp(-blob(0.21f, 0.14f, 0.15f, 0.1f))) *
            (1 - 0.6f * std::exp(-blob(0.04f, -0.17f, 0.07f, 0.035f)));
    if (blob(0.22f, 0.26f, 0.13f, 0.025f) < 1) color = {.06f, .03f, .015f};
    if (blob(0.21f, 0.12f, 0.09f, 0.04f) < 1) color = {.6f, .58f, .55f};
    if (blob(0.21f, 0.12f, 0.045f, 0.045f) < 1) color = {.015f, .02f, .02f};
    return blob(0, -0.35f + 1.2f * u * u, 0.19f, 0.04f) < 1 ? Vec{.3f, .04f, .04f} : color;
}

}  // namespace

float random_at(int x, int y) {
    uint32_t key = static_cast<uint32_t>(x) * 0x9e3779b1 + static_cast<uint32_t>(y) * 0x7f4a7c15 + 1;
    for (int round = 0; round < 2; ++round) key = (key ^ key >> 15) * 0x9e3779b1;
    return static_cast<float>(key >> 8) * 0x1p-24f;
}

float clouds_at(float x, float y) {
    const auto eased = [](float t) { return t * t * (3 - 2 * t); };
    float sum = 0;
    for (int octave = 1; octave <= 16; octave *= 2) {
        const float u = x * octave + 17 * octave;
        const float v = y * octave;
        const auto column = static_cast<int>(std::floor(u));
        const auto along = [&](int row) {
            return std::lerp(random_at(column, row), random_at(column + 1, row), eased(fraction(u)));
        };
        const auto row = static_cast<int>(std::floor(v));
        sum += std::lerp(along(row), along(row + 1), eased(fraction(v))) / octave;
    }
    return sum * 16 / 31;
}

Vec paint_solid(const Solid& solid, Vec place, Vec normal) {
    const Vec local = place - solid.base;
    const bool faces_x = std::abs(normal.x) > std::abs(normal.z);
    const float u = faces_x ? local.z : local.x;
    const float width = faces_x ? solid.size.z : solid.size.x;
    switch (solid.material) {
        case Material::House:
            return house_wall(solid.color, u, local.y, width);
        case Material::Roof:
            if (normal.y < 0.1f) return Vec{.2f, .1f, .05f} * masonry(local.y, u, 9, 0.3f);
            return solid.color * masonry(u, local.y, 0.3f, 0.26f);
        case Material::Stone:
            return solid.color * masonry(u, std::abs(normal.y) > 0.9f ? local.z : local.y, 0.7f, 0.32f) *
                   (0.7f + 0.6f * clouds_at(u * 4, local.y * 4));
        case Material::Needles:
            return solid.color * (0.1f + 3.6f * std::pow(clouds_at(u * 5, local.y * 2.5f), 2.0f));
        case Material::Awning:
            return fraction(u * 2) < 0.5f ? solid.color : Vec{.8f, .78f, .7f};
        case Material::Portrait:
            return portrait(solid.color, 2 * u / width, 2 * local.y / solid.size.y - 1);
        default:
            return solid.color * (0.6f + 0.8f * clouds_at(u * 14, (local.y + local.z) * 14));
    }
}

Vec paint_paving(Vec place) {
    const bool in_band = fraction(place.x / 4 + 0.56f) < 0.12f || fraction(place.z / 4 + 0.56f) < 0.12f;
    return (in_band ? Vec{.5f, .47f, .4f} : Vec{.3f, .23f, .18f}) * masonry(place.x, place.z, 0.5f, 0.33f) *
           (0.7f + 0.6f * clouds_at(place.x, place.z));
}

}  // namespace clumen::scene
