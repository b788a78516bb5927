#include "core/warp.cl"

// k: the matrix from output to input, by rows. Its last row is negative beyond the horizon.
INLINE floatv4 homography_map(floatv4 place, Here at, Coefficients k) {
    const floatv3 point = {place.x, place.y, (floatv)1.0f};
    const floatv depth = dot3(point, k + 6);
    const floatv inverse = depth > 1e-6f ? 1.0f / depth : (floatv)0.0f;
    const floatv x = dot3(point, k) * inverse, y = dot3(point, k + 3) * inverse;
    return (floatv4){x, y, inverse * footprint(place, k[0] - x * k[6], k[1] - x * k[7]),
                     inverse * footprint(place, k[3] - y * k[6], k[4] - y * k[7])};
}
