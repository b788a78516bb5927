// Scenes all round a point, and what cameras there see of them. The axes are those of docs/rigs.md.
#pragma once

#include "tests/reference/image.h"
#include "tests/reference/matrix.h"

namespace clumen::reference {

struct World {
    /// A near thing, with a pattern of its own. In metres.
    struct Ball {
        Triple centre{};
        double radius = 0;
    };

    unsigned seed = 1;
    /// Of the distant pattern, whose finest detail is about two degrees across.
    double contrast = 1;
    std::optional<Ball> ball;

    Triple color(const Triple& from, const Triple& direction) const;
};

/// An equidistant fisheye whose circle is as wide as its picture, or a pinhole. Angles are in degrees.
struct SphereCamera {
    int width = 400;
    int height = 400;
    double fov = 200;
    bool pinhole = false;
    double yaw = 0;
    double pitch = 0;
    double roll = 0;
    /// Of the lens's centre, in pixels.
    double shift_x = 0;
    double shift_y = 0;
    /// Metres ahead of the rig's centre.
    double ahead = 0;
    Triple gains{1, 1, 1};
    /// What is lost at the rim. It goes with the fourth power of the radius.
    double vignetting = 0;
    /// Added at the picture's right edge, and falling to nothing at its middle.
    double flare = 0;
    /// The half-width of uniform noise, which differs with the seed.
    double noise = 0;
    unsigned noise_seed = 0;

    /// Of length 1, in the rig's axes. Nothing outside a fisheye's circle.
    std::optional<Triple> direction(double x, double y) const;
};

/// RGB, with the cameras' pictures side by side.
Image photograph(const World& world, const std::vector<SphereCamera>& cameras);

/// RGB and equirectangular, from the rig's centre, with its middle `yaw` degrees to the right of the front.
Image true_panorama(const World& world, int width, int height, double yaw = 0);

}  // namespace clumen::reference
