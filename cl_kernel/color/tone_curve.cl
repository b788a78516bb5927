#include "color/spline.cl"

// k: an offset under the root of the light, the greatest value there, then a spline in that root.
INLINE floatv tone_curve(floatv light, Here at, Coefficients k) {
    return spline(native_sqrt(clamp_positive(light + k[0], k[0], k[1])), k + 2);
}
