#include "tests/reference/sphere.h"

#include <cmath>
#include <numbers>

namespace clumen::reference {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// From -1 to 1.
double hashed(int x, int y, int z, unsigned seed) {
    unsigned bits = x * 0x9e3779b1U ^ y * 0x85ebca77U ^ z * 0xc2b2ae3dU ^ seed * 0x27d4eb2fU;
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return (bits >> 8) / 8388608.0 - 1;
}

double smooth_noise(const Triple& at, double frequency, unsigned seed) {
    std::array<int, 3> cell{};
    Triple share{};
    for (int axis = 0; axis < 3; ++axis) {
        const double place = at[axis] * frequency + 1000.3;
        cell[axis] = static_cast<int>(place);
        const double t = place - cell[axis];
        share[axis] = t * t * (3 - 2 * t);
    }
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) weight *= corner >> axis & 1 ? share[axis] : 1 - share[axis];
        sum += weight *
               hashed(cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1), cell[2] + (corner >> 2), seed);
    }
    return sum;
}

Triple pattern(const Triple& at, double contrast, unsigned seed) {
    const double grey =
        0.48 + contrast * (0.12 * smooth_noise(at, 7, seed) + 0.14 * smooth_noise(at, 23, seed + 1));
    const double tint = contrast * 0.14 * smooth_noise(at, 13, seed + 2);
    return {grey + tint, grey - 0.3 * tint, grey - tint};
}

/// From the axis `from` towards the axis `to`.
void turn(Triple& direction, int from, int to, double degrees) {
    const double a = direction[from];
    const double b = direction[to];
    direction[from] = a * std::cos(degrees * degree) - b * std::sin(degrees * degree);
    direction[to] = a * std::sin(degrees * degree) + b * std::cos(degrees * degree);
}

template <typename Color>
Image rgb_image(int width, int height, Color color_at) {
    Image image{.model = ColorModel::Rgb,
                .planes = std::vector(3, Plane{width, height}),
                .color = FrameFormat{"rgb", width, height}.with_defaults().color,
                .origin = ColorModel::Rgb};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Triple color = color_at(x, y);
            for (int c = 0; c < 3; ++c) image.planes[c].samples.push_back(color[c]);
        }
    }
    return image;
}

Triple pixel_of(const World& world, const SphereCamera& camera, const Triple& place, int x, int y) {
    const auto direction = camera.direction(x, y);
    if (!direction) return {};
    const double across = 2 * (x + 0.5) / camera.width - 1;
    const double radius = std::hypot(across, (2 * (y + 0.5) - camera.height) / camera.width);
    Triple color = world.color(place, *direction);
    for (int c = 0; c < 3; ++c)
        color[c] = color[c] * camera.gains[c] * (1 - camera.vignetting * std::pow(radius, 4)) +
                   camera.flare * std::max(across, 0.0) + camera.noise * hashed(x, y, 0, camera.noise_seed);
    return color;
}

}  // namespace

Triple World::color(const Triple& from, const Triple& direction) const {
    if (ball) {
        Triple to{};
        for (int axis = 0; axis < 3; ++axis) to[axis] = ball->centre[axis] - from[axis];
        const double along = to[0] * direction[0] + to[1] * direction[1] + to[2] * direction[2];
        const double depth2 =
            ball->radius * ball->radius + along * along - std::pow(std::hypot(to[0], to[1], to[2]), 2);
        if (along > 0 && depth2 > 0) {
            const double distance = std::hypot(ball->centre[0], ball->centre[1], ball->centre[2]);
            Triple hit{};
            for (int axis = 0; axis < 3; ++axis)
                hit[axis] = (direction[axis] * (along - std::sqrt(depth2)) - to[axis]) / distance;
            return pattern(hit, 1.2, 77);
        }
    }
    return pattern(direction, contrast, 10 * seed);
}

std::optional<Triple> SphereCamera::direction(double x, double y) const {
    const double right = (x - shift_x + 0.5) * 2 / width - 1;
    const double down = ((y - shift_y + 0.5) * 2 - height) / width;
    const double radius = std::max(std::hypot(right, down), 1e-12);
    if (!pinhole && radius > 1) return {};
    const double angle = pinhole ? std::atan(radius * std::tan(fov / 2 * degree)) : radius * fov / 2 * degree;
    Triple ray{right / radius * std::sin(angle), down / radius * std::sin(angle), std::cos(angle)};
    turn(ray, 0, 1, roll);
    turn(ray, 1, 2, pitch);
    turn(ray, 2, 0, yaw);
    return ray;
}

Image photograph(const World& world, const std::vector<SphereCamera>& cameras) {
    std::vector<Triple> places;
    for (const SphereCamera& camera : cameras) {
        Triple axis = camera.direction((camera.width - 1) / 2.0, (camera.height - 1) / 2.0).value();
        for (double& part : axis) part *= camera.ahead;
        places.push_back(axis);
    }
    const int width = cameras[0].width;
    return rgb_image(width * static_cast<int>(cameras.size()), cameras[0].height, [&](int x, int y) {
        return pixel_of(world, cameras[x / width], places[x / width], x % width, y);
    });
}

Image true_panorama(const World& world, int width, int height, double yaw) {
    return rgb_image(width, height, [&](int x, int y) {
        Triple direction{0, 0, 1};
        turn(direction, 1, 2, 90 - 180 * (y + 0.5) / height);
        turn(direction, 2, 0, 360 * (x + 0.5) / width - 180 + yaw);
        return world.color({}, direction);
    });
}

}  // namespace clumen::reference
