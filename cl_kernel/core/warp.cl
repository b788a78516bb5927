// Maps of any shape. A place is x, y, and then the footprint: how many pixels one output pixel covers there,
// across (z) and down (w). Pixel centres are whole numbers. A footprint of zero marks a place with no
// picture.
#include "core/source.cl"
#include "core/stage.cl"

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

// Catmull-Rom, or a triangle.
INLINE floatv warp_weight(floatv distance, int cubic) {
    const floatv d = minv(absv(distance), cubic ? 2.0f : 1.0f);
    if (!cubic) return 1.0f - d;
    return d < 1.0f ? (1.5f * d - 2.5f) * d * d + 1.0f : ((-0.5f * d + 2.5f) * d - 4.0f) * d + 2.0f;
}

// The filter widens with the footprint, up to this many samples.
#define MAX_FOOTPRINT 32.0f

INLINE int warp_radius(floatv width, int cubic) {
    int radius = 1 + cubic;
    while (any_lane(width * (1.0f + cubic) > radius + 0.001f)) ++radius;
    return radius;
}

// k: as for warp_start, of the source plane, with the spacing inverted.
INLINE floatv warp_sample(Source in, floatv4 place, Here at, Coefficients k, int cubic) {
    const floatv x = clampv((place.x - k[0]) * k[2], -1.0f, (float)in.width);
    const floatv y = clampv((place.y - k[1]) * k[3], -1.0f, (float)in.height);
    const floatv width = clampv(place.z, 1.0f, MAX_FOOTPRINT), height = clampv(place.w, 1.0f, MAX_FOOTPRINT);
    const floatv shrink_x = 1.0f / width, shrink_y = 1.0f / height;
    const intv left = to_intv(x + 1.0f) - 1, top = to_intv(y + 1.0f) - 1;
    const int radius_x = warp_radius(width, cubic), radius_y = warp_radius(height, cubic);

    floatv sum = 0.0f, total = 0.0f;
    for (int dy = 1 - radius_y; dy <= radius_y; ++dy) {
        const floatv row_weight = warp_weight((to_floatv(top + dy) - y) * shrink_y, cubic);
        const intv row = mirrorv(top + dy, in.height);
        for (int dx = 1 - radius_x; dx <= radius_x; ++dx) {
            const floatv weight = row_weight * warp_weight((to_floatv(left + dx) - x) * shrink_x, cubic);
            sum += weight * source_at(in, mirrorv(left + dx, in.width), row);
            total += weight;
        }
    }
    return place.z + place.w > 0.0f ? sum / total : (floatv)0.0f;
}
