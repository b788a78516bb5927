#include "core/stage.cl"

// k: gain and offset for each site of the 2x2 block.
INLINE floatv black_level(floatv in, Here at, Coefficients k) {
    k += 2 * (2 * at.site_y + at.site_x);
    return in * k[0] + k[1];
}
