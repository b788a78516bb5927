// One lens of each model, with every term in use.
#pragma once

#include "modules/lens/lens.h"

namespace clumen::test {

using lens::Lens;
using lens::Vec2;
using lens::Vec3;

inline Lens within_its_limit(Lens lens) {
    lens.fov = std::min(lens.fov, lens.widest_fov());
    return lens;
}

inline Lens pinhole_lens() {
    return within_its_limit({Lens::Model::Pinhole,
                             640,
                             480,
                             {520, 515},
                             {322.5, 236.25},
                             {0.8, 0},
                             {-0.28, 0.09, 0.0012, -0.0021, -0.012, 0.03, -0.01, 0.002, 0.001, -0.0004,
                              0.0015, 0.0003, 0.02, -0.015}});
}

inline Lens fisheye_lens() {
    return within_its_limit({Lens::Model::Fisheye,
                             640,
                             480,
                             {151, 149},
                             {316.5, 243.75},
                             {-0.4, 0},
                             {-0.03, 0.004, -0.0012, 0.0001},
                             200});
}

/// Nearly equidistant, at 140 pixels a radian.
inline Lens ocam_lens() {
    constexpr double right = std::numbers::pi / 2;
    return within_its_limit(
        {Lens::Model::Ocam,
         640,
         480,
         {1, 0.998},
         {318.25, 241.5},
         {0.002, -0.003},
         {140 * right - 3 * right * right * right, 140 - 9 * right * right, -9 * right, -3},
         210});
}

inline std::vector<Lens> every_lens() {
    return {pinhole_lens(), fisheye_lens(), ocam_lens()};
}

}  // namespace clumen::test
