// The default picture: a few rounded shapes, so that it is sharp at any size.
#include <algorithm>

#include "modules/surround/sprite.h"

namespace clumen::surround {
namespace {

using lens::Vec2;

/// On the car's right half, where x runs from 0 at its middle to 1 and y from -1 at its front to 1.
struct Shape {
    Vec2 center;
    Vec2 half_size;
    /// In units of x.
    double corner;
    /// How much narrower it is at y = 1 past its centre, and how far back its middle bows.
    double taper;
    double bow;
    std::array<float, 3> color;
    /// How much darker it gets towards its edge.
    double shading;
};

constexpr std::array<float, 3> paint{0.80F, 0.83F, 0.87F};
constexpr std::array<float, 3> glass{0.10F, 0.14F, 0.19F};

const std::array shapes{
    Shape{{0.90, -0.31}, {0.10, 0.022}, 0.05, 0, 0, paint, 0.3},                      // Mirror
    Shape{{0, 0}, {0.90, 0.99}, 0.52, 0, 0, paint, 0.42},                             // Body
    Shape{{0, -0.68}, {0.46, 0.23}, 0.25, -0.5, -0.05, {0.86F, 0.88F, 0.92F}, 0.06},  // Bonnet
    Shape{{0, 0.16}, {0.73, 0.58}, 0.40, 0.07, 0, glass, 0},                          // Windows
    Shape{{0, 0.18}, {0.59, 0.35}, 0.16, 0.05, 0, {0.90F, 0.92F, 0.95F}, 0.15},       // Roof
    Shape{{0, 0.06}, {0.38, 0.12}, 0.08, 0, 0, glass, 0},                             // Sunroof
    Shape{{0.56, -0.96}, {0.17, 0.022}, 0.05, 0, -0.17, {1, 0.98F, 0.85F}, 0},        // Headlamp
    Shape{{0.54, 0.98}, {0.20, 0.016}, 0.04, 0, 0.14, {0.78F, 0.08F, 0.08F}, 0},      // Tail lamp
};

/// In units of x, and negative inside. `slenderness` is the car's length over its width.
double distance_to(const Shape& shape, Vec2 at, double slenderness) {
    const double y = at.y + shape.bow * at.x * at.x - shape.center.y;
    const double x =
        std::abs(at.x - shape.center.x) - shape.half_size.x * (1 - shape.taper * y) + shape.corner;
    const double along = (std::abs(y) - shape.half_size.y) * slenderness + shape.corner;
    return length(Vec2{std::max(x, 0.0), std::max(along, 0.0)}) + std::min(std::max(x, along), 0.0) -
           shape.corner;
}

}  // namespace

Sprite Sprite::drawn(Vec2 size, double pixels_per_metre) {
    const auto pixels_in = [&](double metres) {
        return static_cast<int>(std::clamp(metres * pixels_per_metre, 8.0, 1024.0));
    };
    Sprite sprite{pixels_in(size.x), pixels_in(size.y)};
    sprite.pixels.resize(static_cast<size_t>(sprite.width) * sprite.height);
    for (size_t i = 0; i < sprite.pixels.size(); ++i) {
        const auto [row, column] = std::div(static_cast<int>(i), sprite.width);
        const Vec2 at{std::abs((2.0 * column + 1) / sprite.width - 1), (2.0 * row + 1) / sprite.height - 1};
        Pixel& pixel = sprite.pixels[i];
        for (const Shape& shape : shapes) {
            const double distance = distance_to(shape, at, size.y / size.x);
            const double cover = std::clamp(0.5 - distance * sprite.width / 2, 0.0, 1.0);
            if (cover == 0) continue;
            const double light = 1 - shape.shading * std::exp(std::min(distance, 0.0) * 7);
            for (int c = 0; c < 4; ++c)
                pixel[c] = static_cast<float>(std::lerp(pixel[c], c < 3 ? shape.color[c] * light : 1, cover));
        }
    }
    return sprite;
}

}  // namespace clumen::surround
