// Which cameras of a rig meet, and where.
#pragma once

#include "modules/stitch/cameras.h"
#include "modules/stitch/strip.h"

namespace clumen::stitching {

/// An arc of the great circle that is equally far from two cameras' axes. Seams have their own coordinates,
/// so neither the poles nor the panorama's left and right edges are special.
struct Seam {
    /// Into `Rig::cameras`.
    std::array<int, 2> cameras{};
    /// Unit directions in the rig's axes: to the arc's middle, along it there, and across to the first
    /// camera.
    Vec3 middle;
    Vec3 along;
    Vec3 across;
    int knots = 0;
    bool closed = false;

    /// Of a place in its strip.
    Vec3 direction(double column, double row) const;
};

std::vector<Seam> find_seams(const Rig& rig);

}  // namespace clumen::stitching
