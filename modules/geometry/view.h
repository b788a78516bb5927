// The virtual camera through which `dewarp` looks.
#pragma once

#include <clumen/pipeline/parameter.h>

#include "modules/lens/rig.h"

namespace clumen {

class View {
public:
    /// As in cl_kernel/geometry/dewarp.cl.
    enum class Projection { Rectilinear, Cylindrical, Equirectangular };

    /// `settings` are those of `dewarp`, of which this takes the structural ones.
    View(lens::Camera camera, const Settings& settings);

    Projection projection() const { return projection_; }
    int width() const { return width_; }
    int height() const { return height_; }

    /// For `dewarp_map`, with the live settings.
    std::vector<double> coefficients(const Settings& settings) const;

private:
    void frame_rectilinear(const Settings& settings);
    void frame_panorama(const Settings& settings);
    /// Whether the camera sees what is this many degrees right of, and above, its mount's forward.
    bool sees(double yaw, double pitch) const;

    /// Turned as it is mounted.
    lens::Camera camera_;
    Projection projection_;
    int width_ = 0;
    int height_ = 0;
    lens::Vec2 focal_;
    lens::Vec2 center_;
    /// The pitch of the view's centre before any tilt, in degrees.
    double pitch_ = 0;
};

}  // namespace clumen
