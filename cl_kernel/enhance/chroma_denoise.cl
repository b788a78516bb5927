#include "core/stage.cl"

// One level of an edge-avoiding filter with holes: eight neighbours, `step` apart, count as far as their
// colour and brightness are like the centre's. `in` is Y, U, V. k: the weights of a squared change in chroma
// and in luma.
INLINE floatv2 chroma_denoise(Window3 in, Here at, Coefficients k, int step_x, int step_y) {
    const floatv3 own = TAP(in, 0, 0);
    floatv total = 1.0f, change_u = 0.0f, change_v = 0.0f;
    UNROLL
    for (int tap = 0; tap < 9; ++tap) {
        if (tap == 4) continue;
        const floatv3 other = TAP(in, (tap % 3 - 1) * step_x, (tap / 3 - 1) * step_y);
        const floatv y = other.x - own.x, u = other.y - own.y, v = other.z - own.z;
        const floatv weight = maxv(1.0f - k[0] * (u * u + v * v) - k[1] * (y * y), 0.0f);
        total += weight;
        change_u += weight * u;
        change_v += weight * v;
    }
    const floatv scale = native_recip(total);
    return (floatv2){own.y + change_u * scale, own.z + change_v * scale};
}
