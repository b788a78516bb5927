// Axes, signs and units, for all that has to do with lenses. They are OpenCV's.
//
//   - A pixel's x runs right and its y down. The centre of the top-left pixel is (0, 0).
//   - A camera's x points right, its y down and its z forward, out of the lens. A ray is a direction in these
//     axes, of any length.
//   - A rig's axes are those of a camera that is not turned, so up is -y. Positions are in metres.
//   - Angles that users see (fields of view, yaw, pitch and roll) are in degrees. All others are in radians.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "modules/lens/vector.h"

namespace clumen::lens {

/// Where rays land in a picture. A model bends a ray to a point (u, v), and then
///
///     x = focal.x * u + skew.x * v + center.x
///     y = skew.y * u + focal.y * v + center.y
struct Lens {
    enum class Model {
        /// OpenCV's. `distortion` is k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y.
        Pinhole,
        /// OpenCV's, after Kannala and Brandt: a ray at angle a lands at a radius of
        /// a (1 + k1 a^2 + k2 a^4 + k3 a^6 + k4 a^8). With no distortion, the lens is equidistant.
        Fisheye,
        /// OCamCalib's, after Scaramuzza: the radius is a polynomial in a - pi / 2, its constant term first.
        Ocam,
    };

    /// How many numbers `coefficients` gives: LENS_COEFFICIENTS in cl_kernel/geometry/lens.cl.
    static constexpr size_t coefficient_count = 28;

    Model model = Model::Pinhole;
    /// Zero if its file does not say, until `Camera::fitted`.
    int width = 0;
    int height = 0;
    Vec2 focal;
    Vec2 center;
    Vec2 skew;
    std::array<double, 16> distortion{};
    /// In degrees, across the cone of rays that reach the picture. Keep it within `widest_fov`.
    double fov = 360;

    /// Centred and without distortion, with `across` degrees from the picture's left edge to its right.
    static Lens rectilinear(int width, int height, double across);
    /// Centred, with `across` degrees across a circle of `diameter` pixels, and that as its `fov`.
    static Lens equidistant(int width, int height, double across, double diameter);

    /// Where the model puts `ray`, even if the lens does not see it.
    Vec2 project(Vec3 ray) const;
    /// The ray, of length 1, that lands at `pixel`. Nothing if none within the field of view does.
    std::optional<Vec3> unproject(Vec2 pixel) const;
    /// Whether `ray` is within the field of view and lands in the picture.
    bool sees(Vec3 ray) const;

    /// In degrees. Beyond it the distortion folds rays back into the picture.
    double widest_fov() const;
    /// At the picture's centre: a pinhole's focal length, for any model.
    Vec2 pixels_per_radian() const;

    /// For the same view at another resolution.
    Lens rescaled(int new_width, int new_height) const;
    /// For `lens_project`. `origin` is where the picture's top-left pixel lies in the frame that holds it.
    std::vector<double> coefficients(Vec2 origin = {}) const;
};

/// From the lens's axis, in radians.
inline double off_axis(Vec3 ray) {
    return std::atan2(length(Vec2{ray.x, ray.y}), ray.z);
}

}  // namespace clumen::lens
