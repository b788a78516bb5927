// Transfer curves. Each `encode` takes linear light to values, and each `decode` undoes it.
#include "core/math.cl"
#include "core/stage.cl"

// A gain times x to a power that the host knows, and `plus`, for x from 2^-31; past 2^31 it grows no more. A
// CPU looks up the exponent's part, three bits at a time, and has a polynomial for the mantissa's. k: the
// power, the gain, eight factors for the low bits and eight for the high, and the polynomial.
INLINE floatv known_power(floatv x, float plus, Coefficients k) {
#if ON_CPU
    const intv bits = as_intv(minv(x, 0x1p31f));
    const floatv m = as_floatv(bits & 0x007fffff | 0x3f800000);
    const floatv of_mantissa = ((((k[23] * m + k[22]) * m + k[21]) * m + k[20]) * m + k[19]) * m + k[18];
    return pick_of_8(k + 2, bits >> 23) * pick_of_8(k + 10, bits >> 26) * of_mantissa + plus;
#else
    return k[1] * exp2v(k[0] * log2v(minv(x, 0x1p31f))) + plus;
#endif
}

// sRGB and BT.709: a straight part below a knee, and a lifted power above.
// k: the knee, the slope, the lift, and then as known_power.
INLINE floatv encode_toe(floatv x, Here at, Coefficients k) {
    const floatv curved = known_power(x, -k[2], k + 3);
    return x < k[0] ? x * k[1] : curved;
}

INLINE floatv decode_toe(floatv value, Here at, Coefficients k) {
    const floatv curved = known_power(value + k[2], 0.0f, k + 3);
    return value < k[0] ? value * k[1] : curved;
}

// The same curves for 8-bit output, clipped to 0..1, within 0.22 of a code, and at a quarter of the work on a
// CPU. The curve over x is a polynomial in an inverse square root, capped by the slope of the straight part.
INLINE floatv encode_srgb_coarsely(floatv x, Here at, Coefficients k) {
    x = clamp_to_unit(x);
    const floatv r = rough_inverse_root(x + 0.00766667f);
    return x * minv((0.03435111f * r + 1.0754838f) * r - 0.10589273f, 12.92f);
}

INLINE floatv encode_bt709_coarsely(floatv x, Here at, Coefficients k) {
    x = clamp_to_unit(x);
    const floatv r = rough_inverse_root(x + 0.01226887f);
    return x * minv(((0.01173511f - 0.00867631f * r) * r + 1.0258183f) * r - 0.02228673f, 4.5f);
}

// k: the power.
INLINE floatv apply_power(floatv x, Here at, Coefficients k) {
    return with_sign_of(powv(absv(x), k[0]), x);
}

// BT.2100's perceptual quantiser, with 10,000 cd/m2 at 1.
#define PQ_M1 (2610.0f / 16384)
#define PQ_M2 (2523.0f / 32)
#define PQ_C1 (3424.0f / 4096)
#define PQ_C2 (2413.0f / 128)
#define PQ_C3 (2392.0f / 128)

INLINE floatv encode_pq(floatv x, Here at, Coefficients k) {
    const floatv y = powv(maxv(x, 0.0f), PQ_M1);
    return powv((PQ_C1 + PQ_C2 * y) / (1.0f + PQ_C3 * y), PQ_M2);
}

INLINE floatv decode_pq(floatv value, Here at, Coefficients k) {
    const floatv y = powv(clampv(value, 0.0f, 1.5f), 1.0f / PQ_M2);
    return powv(maxv(y - PQ_C1, 0.0f) / (PQ_C2 - PQ_C3 * y), 1.0f / PQ_M1);
}

// BT.2100's hybrid log-gamma, on scene light.
#define HLG_A (0.17883277f * M_LN2_F)
#define HLG_B 0.28466892f
#define HLG_C 0.55991073f

INLINE floatv encode_hlg(floatv x, Here at, Coefficients k) {
    return x <= 1.0f / 12 ? native_sqrt(3.0f * maxv(x, 0.0f)) : HLG_A * log2v(12.0f * x - HLG_B) + HLG_C;
}

INLINE floatv decode_hlg(floatv value, Here at, Coefficients k) {
    value = clampv(value, 0.0f, 8.0f);
    return value <= 0.5f ? value * value * (1.0f / 3)
                         : (exp2v((value - HLG_C) * (1.0f / HLG_A)) + HLG_B) * (1.0f / 12);
}
