#include "core/stage.cl"

// k: the level at which the first colour saturates.
INLINE floatv clip_highlights(floatv in, Here at, Coefficients k) {
    return minv(in, k[0]);
}
