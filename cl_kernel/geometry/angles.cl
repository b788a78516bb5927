// Trigonometry on lanes, good to a few parts in ten million. A CPU runtime's built-ins are calls.
#include "core/math.cl"

// From -pi to pi, and 0 at the origin.
INLINE floatv atan2v(floatv y, floatv x) {
    const floatv across = absv(x), up = absv(y);
    const floatv near = minv(across, up), far = maxv(maxv(across, up), FLT_MIN);
    // Measured from the diagonal where that is nearer, the angle is within pi / 8 and the series is short.
    const intv diagonal = near > 0.414213562f * far;
    const floatv t = (diagonal ? near - far : near) / (diagonal ? near + far : far), t2 = t * t;
    floatv sum = 0.0790259201f;
    sum = sum * t2 - 0.138244518f;
    sum = sum * t2 + 0.199718791f;
    sum = sum * t2 - 0.333327567f;
    floatv angle = sum * t2 * t + t + (diagonal ? (floatv)M_PI_4_F : (floatv)0.0f);
    angle = up > across ? M_PI_2_F - angle : angle;
    return with_sign_of(x < 0.0f ? M_PI_F - angle : angle, y);
}

// The sine as x and the cosine as y, for angles of a few turns at most.
INLINE floatv2 sincosv(floatv angle) {
    // Adding 1.5 * 2^23 rounds to a whole number of half turns and leaves it in the low bits.
    const floatv shifted = angle * M_1_PI_F + 12582912.0f, halves = shifted - 12582912.0f;
    const floatv a = (angle - halves * 3.140625f) - halves * 9.67653590e-4f, a2 = a * a;
    const intv sign = as_intv(shifted) << 31;
    floatv sine = 1.0f, cosine = 1.0f;
    UNROLL
    for (int n = 12; n > 0; n -= 2) {
        if (n < 12) sine = 1.0f - sine * a2 * (1.0f / (n * (n + 1)));
        cosine = 1.0f - cosine * a2 * (1.0f / (n * (n - 1)));
    }
    return (floatv2){as_floatv(as_intv(sine * a) ^ sign), as_floatv(as_intv(cosine) ^ sign)};
}
