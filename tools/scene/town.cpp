#include "tools/scene/town.h"

#include <array>
#include <numbers>

#include "tools/scene/paint.h"

namespace clumen::scene {
namespace {

constexpr float shore = 17;
constexpr float gateway = -9;
constexpr float far_away = 400;
const Vec to_sun = Vec{0.5f, 0.72f, -0.48f}.unit();
constexpr Vec horizon{.62f, .72f, .84f};
constexpr Vec sandstone{.46f, .38f, .28f};

Vec sky(Vec along) {
    const float up = std::max(along.y, 0.0f);
    const Vec blue = mix(horizon, {.09f, .25f, .68f}, std::sqrt(up) * 1.35f);
    const float cover = clouds_at(1.6f * along.x / (up + 0.2f), 1.6f * along.z / (up + 0.2f));
    const Vec clouded =
        mix(blue, mix({1, .98f, .95f}, {.66f, .68f, .75f}, 5 * cover - 3.3f), 7 * cover - 3.7f);
    return clouded + Vec{60, 54, 44} * std::pow(std::max(along.dot(to_sun), 0.0f), 3000.0f);
}

/// Three ranges of hills, the nearest first, and then the sky.
Vec backdrop(Vec along) {
    constexpr std::array<Vec, 3> colors{{{.05f, .12f, .04f}, {.09f, .17f, .17f}, {.19f, .25f, .37f}}};
    const float level = std::hypot(along.x, along.z) + 1e-6f;
    const float x = along.x / level;
    const float z = along.z / level;
    const float rise = along.y / level;
    for (int range = 0; range < 3; ++range) {
        const float ridge = clouds_at(4 * x + 9.0f * range, 4 * z) * (0.09f + 0.05f * range * (range + 1));
        if (rise > ridge) continue;
        const float rough = clouds_at(40 * x + 25 * rise, 40 * z + 45 * rise);
        const Vec ground = rise + 0.12f * rough > 0.215f ? Vec{.74f, .78f, .86f} : colors[range];
        return ground * (0.55f + 0.9f * rough);
    }
    return sky(along);
}

}  // namespace

Town::Town(float haze, bool with_portraits) : haze_(haze) {
    constexpr std::array<Vec, 5> plasters{
        {{.8f, .52f, .14f}, {.62f, .17f, .1f}, {.76f, .7f, .56f}, {.22f, .4f, .55f}, {.74f, .38f, .26f}}};
    for (int i = 0; i < 4; ++i) {
        const float z = -6 + 6.4f * i;
        add_house(plasters[(i + 2) % 5], {-11.5f + 0.5f * (i % 2), 0, z}, {6.6f, i % 2 ? 5.2f : 7.8f, 6.3f});
        add_house(plasters[4 - i], {13.5f - 0.6f * (i % 2), 0, z}, {6.6f, i % 2 ? 5.2f : 7.8f, 6.3f});
    }
    for (const float side : {-1.0f, 1.0f}) {
        add_box(Material::Stone, sandstone, {4.4f * side, 0, gateway - 4}, {5.2f, 3.2f, 8});
        add_house(plasters[side < 0 ? 1 : 0], {10.3f * side, 0, gateway - 3.5f}, {6.6f, 5.2f, 6.6f});
    }
    add_box(Material::Stone, sandstone, {0, 3.2f, gateway - 4}, {14, 2.4f, 8});
    add_cone(Material::Roof, {.4f, .1f, .05f}, {0, 5.6f, gateway - 4}, 4, 5, 4);
    add_box(Material::Stone, sandstone, {0, 0, shore}, {30, 0.35f, 0.5f});

    // An island with a church.
    add_cone(Material::Needles, {.12f, .2f, .05f}, {9, 0, 80}, 17, 2, 12);
    add_house(plasters[2], {13, 0, 78}, {8.8f, 5.2f, 6});
    add_house(plasters[2], {6.5f, 0, 77}, {3.2f, 13, 3.2f});
    add_cone(Material::Roof, {.1f, .3f, .24f}, {6.5f, 13, 77}, 2.2f, 8, 4);
    for (const float x : {-3.0f, 1.0f, 20.0f}) add_tree({x, 0, 80}, 8 + x / 8);

    add_tree({-5.6f, 0, 15}, 6.5f);
    add_tree({7.6f, 0, 15.5f}, 5);
    add_stall({.65f, .05f, .04f}, {-4.2f, 0, 9});
    add_stall({.04f, .2f, .5f}, {5.6f, 0, 10.5f});
    if (!with_portraits) return;
    add_box(Material::Portrait, {.8f, .5f, .36f}, {2.2f, 0.3f, 6.5f}, {1.1f, 1.2f, 0.05f});
    add_box(Material::Portrait, {.42f, .22f, .13f}, {-1.9f, 0.3f, 7}, {1.1f, 1.2f, 0.05f});
    add_box(Material::Stone, sandstone, {2.2f, 0, 6.5f}, {1.3f, 0.3f, 0.4f});
    add_box(Material::Stone, sandstone, {-1.9f, 0, 7}, {1.3f, 0.3f, 0.4f});
}

Solid& Town::add_box(Material material, Vec color, Vec base, Vec size) {
    Solid& box = solids_.emplace_back(Solid{material, color, base, size});
    for (const Vec axis : {Vec{1, 0, 0}, Vec{0, 1, 0}, Vec{0, 0, 1}})
        for (const float side : {-0.5f, 0.5f})
            box.cut(axis * side, base + Vec{0, size.y / 2, 0} + axis * size * side);
    return box;
}

void Town::add_cone(Material material, Vec color, Vec base, float radius, float height, int sides) {
    Solid& cone = add_box(material, color, base, {2 * radius, height, 2 * radius});
    for (int side = 0; side < sides; ++side) {
        const float angle = 2 * std::numbers::pi_v<float> * side / sides;
        cone.cut({std::cos(angle), radius / height, std::sin(angle)}, base + Vec{0, height, 0});
    }
}

void Town::add_house(Vec color, Vec base, Vec size) {
    add_box(Material::House, color, base, size);
    const Vec eaves = base + Vec{0, size.y, 0};
    const float height = 0.45f * size.x;
    Solid& roof = add_box(Material::Roof, {.42f, .12f, .06f}, eaves, {size.x + 0.7f, height, size.z + 0.3f});
    for (const float side : {-1.0f, 1.0f})
        roof.cut({0, roof.size.z / 2, side * height}, eaves + Vec{0, height, 0});
}

void Town::add_tree(Vec base, float height) {
    add_box(Material::Plain, {.1f, .06f, .03f}, base, {0.3f, height / 4, 0.3f});
    for (int tier = 0; tier < 5; ++tier)
        add_cone(Material::Needles, {.05f, .15f, .04f}, base + Vec{0, height * (0.15f + 0.14f * tier), 0},
                 height * (0.24f - 0.038f * tier), height * (0.38f - 0.022f * tier), 11);
}

void Town::add_stall(Vec color, Vec base) {
    constexpr std::array<Vec, 4> fruit{
        {{.85f, .3f, .02f}, {.25f, .5f, .04f}, {.6f, .03f, .03f}, {.85f, .68f, .05f}}};
    add_box(Material::Stone, {.34f, .18f, .07f}, base, {2.4f, 0.8f, 1.2f});
    for (int i = 0; i < 4; ++i)
        add_cone(Material::Plain, fruit[i], base + Vec{0.58f * i - 0.87f, 0.8f, -0.3f}, 0.28f, 0.35f, 8);
    for (const float x : {-1.15f, 1.15f})
        add_box(Material::Plain, {.2f, .1f, .04f}, base + Vec{x, 0, 0}, {0.07f, 2.1f, 0.07f});
    add_cone(Material::Awning, color, base + Vec{0, 2.1f, 0}, 1.5f, 0.9f, 4);
}

Vec Town::lit(Vec color, Vec place, Vec normal) const {
    const Ray towards_sun{place + normal * 0.01f, to_sun};
    Hit blocker;
    const bool shaded =
        std::ranges::any_of(solids_, [&](const Solid& solid) { return solid.meets(towards_sun, blocker); });
    const float sun = shaded ? 0 : std::max(normal.dot(to_sun), 0.0f);
    const bool in_gateway = place.z < gateway && std::abs(place.x) < 2 && place.y < 3.3f;
    const float open = in_gateway ? 0.012f + 0.3f * std::exp(1.1f * (place.z - gateway)) : 1;
    return color * (Vec{1.15f, 1.02f, .8f} * sun + Vec{.36f, .41f, .5f} * (open * (1 + 0.2f * normal.y)));
}

Town::Sight Town::see(const Ray& ray) const {
    Hit hit{ray.along.y < 0 ? -ray.from.y / ray.along.y : HUGE_VALF, {0, 1, 0}};
    const Solid* nearest = nullptr;
    for (const Solid& solid : solids_)
        if (solid.meets(ray, hit)) nearest = &solid;
    if (!nearest && hit.distance > 10 * far_away) return {backdrop(ray.along), far_away};
    const Vec place = ray.at(hit.distance);
    if (nearest) return {lit(paint_solid(*nearest, place, hit.normal), place, hit.normal), hit.distance};
    if (place.z < shore) return {lit(paint_paving(place), place, hit.normal), hit.distance};

    const float ripple = 0.6f + 0.8f * clouds_at(place.x * 0.5f, place.z * 0.9f);
    const Ray mirrored{place + Vec{0, 0.01f, 0}, (ray.along * Vec{1, -ripple, 1}).unit()};
    return {mix({.02f, .17f, .27f}, see(mirrored).light, 0.55f), hit.distance};
}

Vec Town::light_along(const Ray& ray) const {
    const auto [light, distance] = see(ray);
    // The haze thins away from the town, or nothing would show of the hills.
    const float air = 2.4f * distance / (distance + 42);
    return mix({.72f, .74f, .77f}, light, std::pow(1 - haze_, air));
}

}  // namespace clumen::scene
