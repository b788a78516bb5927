#include "modules/lens/lens.h"

#include <algorithm>

namespace clumen::lens {
namespace {

using Model = Lens::Model;

/// A pinhole's picture grows without bound towards 90 degrees.
double max_angle(const Lens& lens) {
    return radians(std::min(lens.fov / 2, lens.model == Model::Pinhole ? 89.0 : 180.0));
}

/// A tilted sensor takes (u, v) to (xx u, yx u + yy v) / (1 + wx u + wy v).
struct Tilt {
    double xx, yx, yy, wx, wy;
};

Tilt tilt_of(const Lens& lens) {
    const double x = lens.distortion[12];
    const double y = lens.distortion[13];
    if (lens.model != Model::Pinhole || (x == 0 && y == 0)) return {1, 0, 1, 0, 0};
    return {1 / std::cos(y), -std::tan(x) * std::tan(y), 1 / std::cos(x), std::tan(y) / std::cos(x),
            -std::tan(x)};
}

Vec2 bend_pinhole(const Lens& lens, Vec2 p) {
    const auto& d = lens.distortion;
    const double r2 = p.x * p.x + p.y * p.y;
    const double radial =
        (1 + r2 * (d[0] + r2 * (d[1] + r2 * d[4]))) / (1 + r2 * (d[5] + r2 * (d[6] + r2 * d[7])));
    const double shared = radial + 2 * (d[2] * p.y + d[3] * p.x);
    const double u = p.x * shared + r2 * (d[3] + d[8] + r2 * d[9]);
    const double v = p.y * shared + r2 * (d[2] + d[10] + r2 * d[11]);
    const Tilt tilt = tilt_of(lens);
    return Vec2{tilt.xx * u, tilt.yx * u + tilt.yy * v} * (1 / (1 + tilt.wx * u + tilt.wy * v));
}

/// (u, v) for a ray at `angle` from the axis, towards `side`, which has length 1.
Vec2 bend(const Lens& lens, double angle, Vec2 side) {
    const auto& d = lens.distortion;
    if (lens.model == Model::Pinhole) return bend_pinhole(lens, side * std::tan(angle));
    if (lens.model == Model::Fisheye) {
        const double a2 = angle * angle;
        return side * (angle * (1 + a2 * (d[0] + a2 * (d[1] + a2 * (d[2] + a2 * d[3])))));
    }
    double radius = 0;
    for (size_t i = d.size(); i-- > 0;) radius = radius * (angle - std::numbers::pi / 2) + d[i];
    return side * radius;
}

Vec2 direction_of(Vec2 v) {
    return length(v) > 0 ? v * (1 / length(v)) : Vec2{};
}

/// The `v` for which `x_axis * v.x + y_axis * v.y` is `sum`.
Vec2 solve(Vec2 x_axis, Vec2 y_axis, Vec2 sum) {
    const auto area = [](Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; };
    return Vec2{area(sum, y_axis), area(x_axis, sum)} * (1 / area(x_axis, y_axis));
}

/// The angle within the field of view that bends nearest to the radius of `bent`. Newton's method, kept
/// inside a bracket.
double unbend_radially(const Lens& lens, Vec2 bent) {
    const Vec2 side = direction_of(bent);
    const auto miss = [&](double angle) {
        const Vec2 error = bend(lens, angle, side) - bent;
        return error.x * side.x + error.y * side.y;
    };
    double low = 0;
    double high = max_angle(lens);
    double angle = 0;
    for (int step = 0; step < 60; ++step) {
        const double error = miss(angle);
        (error < 0 ? low : high) = angle;
        const double move = error * 1e-7 / (miss(angle + 1e-7) - error);
        if (std::abs(move) < 1e-12 || high - low < 1e-12) break;
        angle = angle - move > low && angle - move < high ? angle - move : (low + high) / 2;
    }
    return angle;
}

/// A pinhole's tangential terms also move points round the axis.
Vec2 unbend_pinhole(const Lens& lens, Vec2 bent, Vec2 guess) {
    constexpr double h = 1e-7;
    for (int step = 0; step < 20; ++step) {
        const Vec2 at = bend_pinhole(lens, guess);
        if (length(at - bent) < 1e-12) break;
        guess = guess - solve(bend_pinhole(lens, guess + Vec2{h, 0}) - at,
                              bend_pinhole(lens, guess + Vec2{0, h}) - at, at - bent) *
                            h;
    }
    return guess;
}

Lens centred(Model model, int width, int height, double focal) {
    return {model, width, height, {focal, focal}, {(width - 1) / 2.0, (height - 1) / 2.0}};
}

}  // namespace

Lens Lens::rectilinear(int width, int height, double across) {
    return centred(Model::Pinhole, width, height, width / 2.0 / std::tan(radians(across) / 2));
}

Lens Lens::equidistant(int width, int height, double across, double diameter) {
    Lens lens = centred(Model::Fisheye, width, height, diameter / radians(across));
    lens.fov = across;
    return lens;
}

Vec2 Lens::project(Vec3 ray) const {
    const Vec2 bent = model == Model::Pinhole ? bend_pinhole(*this, {ray.x / ray.z, ray.y / ray.z})
                                              : bend(*this, off_axis(ray), direction_of({ray.x, ray.y}));
    return center + Vec2{focal.x, skew.y} * bent.x + Vec2{skew.x, focal.y} * bent.y;
}

std::optional<Vec3> Lens::unproject(Vec2 pixel) const {
    const Vec2 bent = solve({focal.x, skew.y}, {skew.x, focal.y}, pixel - center);
    const double angle = unbend_radially(*this, bent);
    const Vec2 across = direction_of(bent) * std::sin(angle);
    Vec3 ray{across.x, across.y, std::cos(angle)};
    if (model == Model::Pinhole) {
        const Vec2 point = unbend_pinhole(*this, bent, across * (1 / ray.z));
        ray = normalized({point.x, point.y, 1});
    }
    // OCamCalib's polynomial may pass the axis a little off zero, so that no ray lands right by the centre.
    const bool lands = angle == 0 || length(project(ray) - pixel) < 1e-3;
    return lands && off_axis(ray) <= max_angle(*this) + 1e-9 ? std::optional(ray) : std::nullopt;
}

bool Lens::sees(Vec3 ray) const {
    const Vec2 pixel = project(ray);
    return off_axis(ray) <= max_angle(*this) && pixel.x >= -0.5 && pixel.x <= width - 0.5 &&
           pixel.y >= -0.5 && pixel.y <= height - 0.5;
}

double Lens::widest_fov() const {
    constexpr double step = 0.25;
    double widest = model == Model::Pinhole ? 89 : 180;
    for (int way = 0; way < 8; ++way) {
        const Vec2 side{std::cos(radians(45 * way)), std::sin(radians(45 * way))};
        const auto reach = [&](double angle) {
            const Vec2 bent = bend(*this, radians(angle), side);
            return bent.x * side.x + bent.y * side.y;
        };
        double angle = 0;
        while (angle < widest && reach(angle + step) > reach(angle)) angle += step;
        widest = angle;
    }
    return 2 * widest;
}

Vec2 Lens::pixels_per_radian() const {
    if (model != Model::Ocam) return focal;
    constexpr double h = 0.01;
    return focal * ((bend(*this, h, {1, 0}).x - bend(*this, -h, {1, 0}).x) / (2 * h));
}

Lens Lens::rescaled(int new_width, int new_height) const {
    const auto stretch = [x = 1.0 * new_width / width, y = 1.0 * new_height / height](Vec2 v) {
        return Vec2{v.x * x, v.y * y};
    };
    Lens lens = *this;
    lens.width = new_width;
    lens.height = new_height;
    lens.focal = stretch(focal);
    lens.skew = stretch(skew);
    // It is the picture's edges that stay, and they are half a pixel outside the outer centres.
    lens.center = stretch(center + Vec2{0.5, 0.5}) - Vec2{0.5, 0.5};
    return lens;
}

std::vector<double> Lens::coefficients(Vec2 origin) const {
    const Tilt tilt = tilt_of(*this);
    std::vector<double> k{static_cast<double>(model),
                          max_angle(*this),
                          focal.x * tilt.xx + skew.x * tilt.yx,
                          skew.x * tilt.yy,
                          center.x + origin.x,
                          skew.y * tilt.xx + focal.y * tilt.yx,
                          focal.y * tilt.yy,
                          center.y + origin.y,
                          origin.x - 0.5,
                          origin.y - 0.5,
                          origin.x + width - 0.5,
                          origin.y + height - 0.5};
    auto terms = distortion;
    if (model == Model::Pinhole) {
        terms[12] = tilt.wx;
        terms[13] = tilt.wy;
    }
    for (const double term : terms) k.push_back(term);
    return k;
}

}  // namespace clumen::lens
