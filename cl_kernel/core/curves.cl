// Transfer curves. Each `encode` takes linear light to values, and each `decode` undoes it.
#include "core/math.cl"
#include "core/stage.cl"

// sRGB and BT.709: slope * x below the knee, (1 + lift) * x^power - lift above. k: knee, slope, power, lift.
INLINE floatv encode_toe(floatv x, Here at, Coefficients k) {
    return x < k[0] ? x * k[1] : exp2v(k[2] * log2v(x)) * (1.0f + k[3]) - k[3];
}

INLINE floatv decode_toe(floatv value, Here at, Coefficients k) {
    const float scale = 1.0f / (1.0f + k[3]);
    const floatv curved = exp2v(minv(1.0f / k[2] * log2v(value * scale + k[3] * scale), 126.0f));
    return value < k[0] * k[1] ? value * (1.0f / k[1]) : curved;
}

// The same curves for 8-bit output, clipped to 0..1, at a third of the work on a CPU: quartics in the square
// root, within 0.2 of a code. Their even part is worked out while the root is awaited. Below the knee, the
// straight part is the lesser.
#define COARSE_CURVE(name, slope, knee, c0, c1, c2, c3, c4)                                                \
    INLINE floatv name(floatv x, Here at, Coefficients k) {                                                \
        const floatv t = clamp_positive(x, knee, 1.0f);                                                    \
        return clamp_positive(x * slope, 0.0f, native_sqrt(t) * (c3 * t + c1) + ((c4 * t + c2) * t + c0)); \
    }
COARSE_CURVE(encode_srgb_coarsely, 12.92f, 0.0031308f, -0.03700736f, 1.447929f, -0.9449586f, 0.8429117f,
             -0.3096216f)
COARSE_CURVE(encode_bt709_coarsely, 4.5f, 0.018f, -0.08556158f, 1.294553f, -0.4138341f, 0.3024996f,
             -0.0977797f)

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
