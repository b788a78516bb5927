#include "core/stage.cl"

// k: a gain for each site of the 2x2 block, then the ceiling.
INLINE floatv white_balance(floatv in, Here at, Coefficients k, int clip) {
    const floatv balanced = in * k[2 * at.site_y + at.site_x];
    return clip ? minv(balanced, k[4]) : balanced;
}
