#include "core/stage.cl"

// k: gain, offset.
INLINE floatv adjust_luma(floatv in, Here at, Coefficients k) {
    return in * k[0] + k[1];
}

// k: the scaled cosine and sine of the turn.
INLINE floatv2 adjust_chroma(floatv2 in, Here at, Coefficients k) {
    return (floatv2){in.x * k[0] - in.y * k[1], in.x * k[1] + in.y * k[0]};
}

// k: a matrix by rows, then an offset.
INLINE floatv3 adjust_rgb(floatv3 in, Here at, Coefficients k) {
    return (floatv3){dot3(in, k) + k[9], dot3(in, k + 3) + k[9], dot3(in, k + 6) + k[9]};
}
