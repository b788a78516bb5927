#include "modules/stabilize/optics.h"

#include <algorithm>

#include "modules/common/least_squares.h"

namespace clumen::stabilize {
namespace {

template <typename Terms>
auto quartic(double x, const Terms& terms) {
    return (terms[0] + (terms[1] + (terms[2] + terms[3] * x) * x) * x) * x;
}

/// The lens cannot be inverted on the device, but a ray that is a little off will do, since only the
/// difference that a turn makes to its place is used.
std::array<double, 5> fit_depth(const lens::Lens& lens, Vec2 focal, double radius) {
    constexpr int steps = 64;
    calibration::LeastSquares fit(4);
    double widest = 0;
    for (int step = 1; step <= steps; ++step) {
        const Vec2 offset = Vec2{1.0 * lens.width, 1.0 * lens.height} * (0.55 * step / steps);
        const auto ray = length(offset) < 1.1 * radius ? lens.unproject(lens.center + offset) : std::nullopt;
        if (!ray) continue;
        const double r = std::hypot(offset.x / focal.x, offset.y / focal.y);
        widest = r * r;
        fit.add({widest, std::pow(widest, 2), std::pow(widest, 3), std::pow(widest, 4)},
                r * ray->z / std::hypot(ray->x, ray->y) - 1);
    }
    const calibration::Vector terms = fit.solve().value_or(calibration::Vector(4));
    return {terms[0], terms[1], terms[2], terms[3], widest};
}

}  // namespace

// So long a lens has next to no perspective, which suits a sweep here. Powers of two keep floats exact.
Optics::Optics(const Extent& extent) : extent_(extent), focal_{65536, 65536}, center_(extent.center()) {}

Optics::Optics(const Extent& extent, double focal)
    : extent_(extent), turns_(true), focal_{focal, focal}, center_(extent.center()) {}

Optics::Optics(const Extent& extent, const lens::Lens& lens)
    : extent_(extent),
      turns_(true),
      focal_(lens.pixels_per_radian()),
      center_(lens.center),
      lens_(lens),
      depth_(fit_depth(lens, focal_, extent.radius())) {}

Motion Optics::motion_of(Vec3 turn) const {
    return {{turn.y * focal_.x, -turn.x * focal_.y, turn.z * extent_.radius(), 0}};
}

Vec3 Optics::turn_of(const Motion& motion) const {
    return {-motion.by[Motion::Y] / focal_.y, motion.by[Motion::X] / focal_.x,
            motion.by[Motion::Roll] / extent_.radius()};
}

Matrix3 Optics::matrix(const Motion& motion) const {
    const Vec3 turn = turn_of(motion);
    if (turns_) return lens::Rotation::from_vector(turn).matrix;
    const double scale = std::exp(motion.by[Motion::Scale] / extent_.radius());
    const double c = scale * std::cos(turn.z);
    const double s = scale * std::sin(turn.z);
    return {{c, -s, turn.y, s, c, -turn.x, 0, 0, 1}};
}

Motion Optics::motion_of(const Matrix3& matrix) const {
    if (turns_) return motion_of(lens::Rotation{matrix}.vector());
    const auto& m = matrix.m;
    Motion motion = motion_of(Vec3{-m[5], m[2], std::atan2(m[3], m[0])});
    motion.by[Motion::Scale] = std::log(std::hypot(m[0], m[3])) * extent_.radius();
    return motion;
}

std::array<Vec3, 4> Optics::polynomial(const Sweep& sweep) const {
    const auto part = [&](size_t i, double sign) {
        return turn_of(sweep.at[i] + sweep.at[3 - i] * sign) * 0.5;
    };
    const Vec3 linear = (part(2, -1) * 8 - part(3, -1)) * (1.0 / 3);
    const Vec3 square = (part(2, 1) * 16 - part(3, 1)) * (1.0 / 3);
    return {linear, square, part(3, -1) - linear, part(3, 1) - square};
}

Vec2 Optics::landing(Vec3 ray) const {
    return lens_ ? lens_->project(ray) : center_ + Vec2{ray.x * focal_.x, ray.y * focal_.y} * (1 / ray.z);
}

std::vector<Vec2> Optics::places(const View& view, std::vector<Vec2> pixels) const {
    const lens::Rotation correction{matrix(view.correction)};
    const std::array<Vec3, 4> sweep = polynomial(view.sweep);
    const Vec2 middle = extent_.center();
    for (Vec2& pixel : pixels) {
        pixel = middle + (pixel - middle) * (1 - view.crop);
        Vec3 ray{(pixel.x - center_.x) / focal_.x, (pixel.y - center_.y) / focal_.y, 1};
        ray.z += quartic(std::min(ray.x * ray.x + ray.y * ray.y, depth_[4]), depth_);
        const Vec2 misfit = pixel - landing(ray);
        ray = correction * ray;
        pixel = landing(ray);
        for (int round = 0; round < sweep_rounds; ++round)
            pixel = landing(
                ray +
                cross(quartic(std::clamp(2 * dot(pixel - middle, extent_.pace()), -1.25, 1.25), sweep), ray));
        pixel = pixel + misfit;
    }
    return pixels;
}

std::vector<double> Optics::coefficients(const View& view) const {
    const Vec2 inset = extent_.center() * view.crop;
    std::vector<double> k{1 - view.crop, inset.x, inset.y, focal_.x, focal_.y, center_.x, center_.y};
    const auto append = [&](const auto& more) { k.insert(k.end(), more.begin(), more.end()); };
    append(matrix(view.correction).m);
    const Vec2 row = extent_.pace() * 2;
    append(std::array{row.x, row.y, -dot(row, extent_.center())});
    const std::array<Vec3, 4> sweep = polynomial(view.sweep);
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z})
        for (const Vec3& term : sweep) k.push_back(term.*axis);
    append(depth_);
    if (lens_) append(lens_->coefficients());
    return k;
}

}  // namespace clumen::stabilize
