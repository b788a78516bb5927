// Maps of any shape. A place is x, y, and then the footprint: how many pixels one output pixel covers there,
// across (z) and down (w). Pixel centres are whole numbers. A footprint of zero marks a place with no
// picture.
#include "core/source.cl"
#include "core/stage.cl"

// The filter widens with the footprint, up to this many samples.
#define MAX_FOOTPRINT 32.0f

// k: where the first sample lies in the picture, x then y, and the samples' spacing.
INLINE floatv4 warp_start(Here at, Coefficients k) {
    return (floatv4){to_floatv(at.x) * k[2] + k[0], (floatv)(at.y * k[3] + k[1]), (floatv)1.0f, (floatv)1.0f};
}

// The footprint along one axis of a map's result, which moves `by_x` and `by_y` for a step in `place`.
INLINE floatv footprint(floatv4 place, floatv by_x, floatv by_y) {
    by_x *= place.z;
    by_y *= place.w;
    return native_sqrt(by_x * by_x + by_y * by_y);
}

// k: two rows of an affine matrix.
INLINE floatv4 warp_affine(floatv4 place, Here at, Coefficients k) {
    return (floatv4){place.x * k[0] + place.y * k[1] + k[2], place.x * k[3] + place.y * k[4] + k[5],
                     footprint(place, k[0], k[1]), footprint(place, k[3], k[4])};
}

// k: the picture's size.
INLINE floatv4 warp_bounds(floatv4 place, Here at, Coefficients k) {
    const intv inside =
        place.x >= -0.5f && place.x <= k[0] - 0.5f && place.y >= -0.5f && place.y <= k[1] - 0.5f;
    return (floatv4){place.x, place.y, inside ? place.z : (floatv)0.0f, inside ? place.w : (floatv)0.0f};
}
