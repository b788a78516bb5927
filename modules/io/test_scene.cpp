#include "modules/io/test_scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clumen::io {
namespace {

/// The scene is laid out on 16 by 9 units, with the origin in the middle and y downwards.
struct Point {
    float x;
    float y;
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

constexpr float pi = std::numbers::pi_v<float>;
constexpr Point chart_center{0, -0.5f};
constexpr float patch_pitch = 1.15f;

/// Skin, sky and foliage; mixed colours; primaries and secondaries; greys.
constexpr std::array<Rgb, TestScene::patch_count> patches{{
    {.17f, .08f, .05f}, {.55f, .30f, .22f}, {.12f, .20f, .34f}, {.10f, .15f, .05f}, {.23f, .22f, .44f},
    {.13f, .51f, .41f}, {.70f, .20f, .03f}, {.07f, .11f, .39f}, {.54f, .10f, .12f}, {.11f, .04f, .14f},
    {.34f, .50f, .05f}, {.77f, .36f, .03f}, {.03f, .05f, .29f}, {.06f, .30f, .07f}, {.43f, .03f, .04f},
    {.83f, .57f, .02f}, {.50f, .09f, .30f}, {.02f, .24f, .37f}, {.88f, .88f, .88f}, {.58f, .58f, .58f},
    {.36f, .36f, .36f}, {.19f, .19f, .19f}, {.09f, .09f, .09f}, {.03f, .03f, .03f},
}};

Rgb grey(float level) {
    return {level, level, level};
}

Rgb mix(const Rgb& from, const Rgb& to, float amount) {
    Rgb result;
    for (int c = 0; c < 3; ++c) result[c] = from[c] + (to[c] - from[c]) * std::clamp(amount, 0.0f, 1.0f);
    return result;
}

/// Negative inside.
float box_distance(Point p, float half_width, float half_height) {
    return std::max(std::abs(p.x) - half_width, std::abs(p.y) - half_height);
}

Point patch_position(int column, int row) {
    return {chart_center.x + (column - 2.5f) * patch_pitch, chart_center.y + (row - 1.5f) * patch_pitch};
}

/// One pixel, on which shapes are painted from back to front.
struct Canvas {
    Point at;
    float edge_width;
    Rgb color{};

    /// Paints a shape whose edge is `distance` away. False if it misses the pixel.
    bool paint(float distance, const Rgb& paint_color) {
        const float cover = 0.5f - distance / edge_width;
        if (cover > 0) color = mix(color, paint_color, cover);
        return cover > 0;
    }
};

void paint_landscape(Canvas& canvas) {
    const auto [x, y] = canvas.at;
    canvas.color = mix({.10f, .24f, .58f}, {.66f, .62f, .56f}, (y + 4.5f) / 6);
    const Point sun = canvas.at - Point{6.3f, -3.3f};
    const float from_sun = std::sqrt(sun.x * sun.x + sun.y * sun.y);
    canvas.color = mix(canvas.color, {.95f, .85f, .60f}, 0.25f / (0.1f + from_sun * from_sun));
    canvas.paint(from_sun - 0.4f, grey(4));  // Far past the sensor's white.
    if (y < -0.2f) return;
    canvas.paint(0.6f + 0.45f * std::sin(0.6f * x + 1) + 0.15f * std::sin(1.7f * x) - y, {.16f, .22f, .27f});
    canvas.paint(1.7f + 0.4f * std::sin(0.4f * x - 1) - y,
                 mix({.17f, .25f, .06f}, {.05f, .09f, .03f}, (y - 1) / 4));
}

void paint_chart(Canvas& canvas) {
    const Point p = canvas.at - chart_center;
    if (!canvas.paint(box_distance(p, 3 * patch_pitch + 0.12f, 2 * patch_pitch + 0.12f), grey(.015f))) return;
    const int column = std::clamp(static_cast<int>(p.x / patch_pitch + 3), 0, 5);
    const int row = std::clamp(static_cast<int>(p.y / patch_pitch + 2), 0, 3);
    canvas.paint(box_distance(canvas.at - patch_position(column, row), 0.5f, 0.5f),
                 patches[row * 6 + column]);
}

/// A square turned by 5 degrees, at the 4:1 contrast that sharpness is measured with.
void paint_slanted_edges(Canvas& canvas) {
    const Point p = canvas.at - Point{-5.7f, -0.5f};
    if (!canvas.paint(box_distance(p, 1.6f, 1.6f), grey(.48f))) return;
    const float sine = std::sin(5 * pi / 180);
    const float cosine = std::cos(5 * pi / 180);
    canvas.paint(box_distance({p.x * cosine + p.y * sine, p.y * cosine - p.x * sine}, 1, 1), grey(.12f));
}

void paint_spokes(Canvas& canvas) {
    constexpr float spokes = 36;
    const Point p = canvas.at - Point{5.7f, -0.5f};
    if (!canvas.paint(box_distance(p, 1.6f, 1.6f), grey(.6f))) return;
    const float radius = std::sqrt(p.x * p.x + p.y * p.y);
    const float from_spoke = std::asin(std::sin(spokes * std::atan2(p.y, p.x))) * radius / spokes;
    canvas.paint(std::max(from_spoke, radius - 1.45f), grey(.04f));
}

void paint_ramps(Canvas& canvas) {
    constexpr float half_width = 7.2f;
    const Point p = canvas.at - Point{0, 3.2f};
    if (!canvas.paint(box_distance(p, half_width + 0.1f, 0.75f), grey(.015f))) return;
    const float along = (p.x / half_width + 1) / 2;
    canvas.paint(box_distance(p - Point{0, -0.35f}, half_width, 0.3f), grey(0.9f * along * along));
    Rgb hue;
    for (int c = 0; c < 3; ++c) {
        const float wave = 0.52f + 0.34f * std::cos(2 * pi * (along - c / 3.0f));
        hue[c] = wave * wave;
    }
    canvas.paint(box_distance(p - Point{0, 0.35f}, half_width, 0.3f), hue);
}

}  // namespace

TestScene::TestScene(int width, int height)
    : center_x_((width - 1) / 2.0f),
      center_y_((height - 1) / 2.0f),
      pixels_per_unit_(std::min(width / 16.0f, height / 9.0f)) {}

Rgb TestScene::color(int x, int y) const {
    constexpr float edge_pixels = 2;
    Canvas canvas{{(x - center_x_) / pixels_per_unit_, (y - center_y_) / pixels_per_unit_},
                  edge_pixels / pixels_per_unit_};
    paint_landscape(canvas);
    paint_chart(canvas);
    paint_slanted_edges(canvas);
    paint_spokes(canvas);
    paint_ramps(canvas);
    return canvas.color;
}

Rgb TestScene::patch_color(int patch) {
    return patches.at(patch);
}

std::array<int, 2> TestScene::patch_center(int patch) const {
    const Point p = patch_position(patch % 6, patch / 6);
    return {static_cast<int>(center_x_ + p.x * pixels_per_unit_),
            static_cast<int>(center_y_ + p.y * pixels_per_unit_)};
}

}  // namespace clumen::io
