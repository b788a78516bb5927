#include "core/stage.cl"

INLINE intv to_byte(floatv value) {
    return to_intv(clampv(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

// A float holds 24 bits exactly, so one plane carries the picture to the host.
INLINE floatv pack_rgb(floatv3 in, Here at, Coefficients k) {
    return to_floatv(to_byte(in.x) | to_byte(in.y) << 8 | to_byte(in.z) << 16);
}
