// Cameras and how they are mounted. modules/lens/lens.h gives the axes, and docs/rigs.md an example.
#pragma once

#include <string>
#include <string_view>

#include "modules/lens/lens.h"
#include "modules/lens/rotation.h"

namespace clumen::lens {

struct Camera {
    /// How many numbers `coefficients` gives: CAMERA_COEFFICIENTS in cl_kernel/geometry/lens.cl.
    static constexpr size_t coefficient_count = 9 + Lens::coefficient_count;

    /// The frames that hold a camera's picture beside others.
    struct SharedFrame {
        int width = 0;
        int height = 0;
        /// Where the picture's top-left pixel lies in them.
        int left = 0;
        int top = 0;
    };

    std::string name;
    /// Which of the pipeline's inputs carries its picture, from 0.
    int input = 0;
    /// In the pixels of its own picture, even if that is part of a shared frame.
    Lens lens;
    std::optional<SharedFrame> shared;
    /// From the camera's axes to the rig's.
    Rotation rotation;
    Vec3 position;
    /// Light that arrives at angle a from the axis is dimmed to 1 + v0 a^2 + v1 a^4 + v2 a^6 of itself.
    std::array<double, 3> vignetting{};

    Vec2 origin() const { return shared ? Vec2{1.0 * shared->left, 1.0 * shared->top} : Vec2{}; }
    /// In the camera's axes, towards a point in the rig's.
    Vec3 ray_to(Vec3 point) const { return rotation.inverse() * (point - position); }
    /// Where a direction in the rig's axes lands in the input's frame, even if the lens does not see it.
    Vec2 project(Vec3 direction) const { return origin() + lens.project(rotation.inverse() * direction); }
    /// The direction in the rig's axes that lands at a pixel of the input's frame.
    std::optional<Vec3> unproject(Vec2 pixel) const;
    /// What `vignetting` leaves of the light.
    double brightness(double angle) const;

    /// For frames of this size. Throws, naming the camera, if they have another shape than it was made for.
    Camera fitted(int width, int height) const;
    /// For `camera_project`.
    std::vector<double> coefficients() const;
};

struct Rig {
    /// At least one. Their names differ, and every input up to the last has a camera.
    std::vector<Camera> cameras;

    int input_count() const;
    std::vector<std::string> names() const;
    /// Throws, suggesting the nearest name, if there is no such camera.
    const Camera& camera(std::string_view name) const;
};

}  // namespace clumen::lens
