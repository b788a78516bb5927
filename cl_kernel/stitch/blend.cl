// The finest band of `blend`, and what the others are made from.
#include "core/stage.cl"

// The first picture's share, the coverage and the result's alpha. `mask` is the second picture's share, but
// where one picture is transparent the other shows.
INLINE floatv3 blend_shares(floatv mask, floatv first_alpha, floatv second_alpha, Here at, Coefficients k) {
    const floatv a = clampv(first_alpha, 0.0f, 1.0f), b = clampv(second_alpha, 0.0f, 1.0f);
    const floatv both = a * b, either = a + b - both, wanted = 1.0f - clampv(mask, 0.0f, 1.0f);
    return (floatv3){either > 0.0f ? (a - both + both * wanted) / maxv(either, 1e-9f) : wanted, both, either};
}

INLINE floatv blend_difference(floatv first, floatv second, floatv coverage, Here at, Coefficients k) {
    return coverage * (first - second);
}

INLINE floatv blend_mix(floatv first, floatv second, floatv share, Here at, Coefficients k) {
    return second + share * (first - second);
}

INLINE floatv blend_sum(floatv value, floatv offset, Here at, Coefficients k) {
    return value + offset;
}
