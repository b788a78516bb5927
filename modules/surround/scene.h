// A vehicle on the ground, and the viewer who looks at it. The ground is the rig's y = 0.
#pragma once

#include <clumen/pipeline/stage.h>

#include "modules/lens/rig.h"

namespace clumen::surround {

/// The vehicle's outline. Each `Vec2` is an x and a z, in metres.
struct Outline {
    lens::Vec2 center;
    lens::Vec2 half_size;

    /// Of the cameras, with a little to spare for bumpers.
    static Outline around(const lens::Rig& rig);
    /// How far a point on the ground is beyond the nearest side.
    double distance_to(lens::Vec3 point) const;
    /// How far the body goes on from a point, along a heading. Zero from outside it.
    double reach(lens::Vec3 from, lens::Vec3 heading) const;
};

/// Along the ground, with a length of 1.
lens::Vec3 heading_of(const lens::Camera& camera, const Outline& vehicle);

/// A line of sight.
struct Sight {
    lens::Vec3 from;
    lens::Vec3 way;
};

/// The sight of the top-left pixel, and how it changes with each pixel right and down.
struct Eye {
    static constexpr size_t coefficient_count = 18;

    Sight first;
    Sight right;
    Sight down;

    Sight sight(lens::Vec2 pixel) const;
    /// Nothing for a point behind the eye.
    std::optional<lens::Vec2> pixel_of(lens::Vec3 point) const;
    /// From a pixel's x, y and 1, a matrix to where its sight starts, less `origin`, and another to its way.
    std::vector<double> coefficients(lens::Vec3 origin = {}) const;
};

struct Viewer {
    bool in_bowl = false;
    Grid size;
    Outline vehicle;
    /// In metres, across the top view or the bowl's floor.
    double span = 0;

    /// From the live settings of `surround`.
    Eye eye(const Settings& settings) const;
    /// What a sight meets: the ground, or round the bowl's floor a wall that rises as the square of the
    /// distance.
    lens::Vec3 surface(const Sight& sight) const;
    /// Left, top, right and bottom of the pixels that the vehicle and its shadow may cover.
    std::vector<double> vehicle_bounds(const Eye& eye) const;
};

}  // namespace clumen::surround
