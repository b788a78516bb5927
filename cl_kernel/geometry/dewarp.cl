#include "core/warp.cl"
#include "geometry/lens.cl"

// k: a scale and an offset from x, and then from y, to focal lengths; and the camera, in the view's axes.
// `projection` is rectilinear, cylindrical or equirectangular.
INLINE LensPlace view_to_camera(floatv x, floatv y, Coefficients k, int projection) {
    const floatv across = x * k[0] + k[1], down = y * k[2] + k[3];
    if (projection == 0) return camera_project((floatv3){across, down, (floatv)1.0f}, k + 4);
    const floatv2 around = sincosv(across);
    if (projection == 1) return camera_project((floatv3){around.x, down, around.y}, k + 4);
    const floatv2 below = sincosv(down);
    LensPlace place = camera_project((floatv3){around.x * below.y, below.x, around.y * below.y}, k + 4);
    place.seen = place.seen && absv(down) <= M_PI_2_F;
    return place;
}

INLINE floatv4 dewarp_map(floatv4 place, Here at, Coefficients k, int projection) {
    const LensPlace from = view_to_camera(place.x, place.y, k, projection);
    const LensPlace right = view_to_camera(place.x + 1.0f, place.y, k, projection);
    const LensPlace below = view_to_camera(place.x, place.y + 1.0f, k, projection);
    const floatv seen = from.seen ? (floatv)1.0f : (floatv)0.0f;
    return (floatv4){from.x, from.y, seen * footprint(place, right.x - from.x, below.x - from.x),
                     seen * footprint(place, right.y - from.y, below.y - from.y)};
}
