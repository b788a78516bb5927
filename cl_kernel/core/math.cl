// Logarithms and powers, good to a few parts in ten million. A GPU has instructions for them. A CPU runtime's
// built-ins are calls that cost more than the rest of a pipeline, so there they are polynomials.
#include "core/lanes.cl"

#ifdef NVIDIA_INSTRUCTION
NVIDIA_INSTRUCTION(log2v, "lg2.approx.ftz.f32")
NVIDIA_INSTRUCTION(exp2v, "ex2.approx.ftz.f32")
NVIDIA_INSTRUCTION(rough_inverse_root, "rsqrt.approx.ftz.f32")
#else
// For positive, normal x.
INLINE floatv log2v(floatv x) {
#if ON_CPU
    // x = 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    const intv exponent = (as_intv(x) - 0x3f3504f3) >> 23;
    const floatv f = as_floatv(as_intv(x) - (exponent << 23)) - 1.0f;
    floatv sum = 0.170635554f;
    sum = sum * f - 0.272700166f;
    sum = sum * f + 0.297263085f;
    sum = sum * f - 0.35896162f;
    sum = sum * f + 0.480464984f;
    sum = sum * f - 0.721375877f;
    sum = sum * f + 1.44269973f;
    return sum * f + to_floatv(exponent);
#else
    return native_log2(x);
#endif
}

// For x from -126 to 127.
INLINE floatv exp2v(floatv x) {
#if ON_CPU
    // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
    const floatv shifted = x + 12582912.0f;
    const floatv f = x - (shifted - 12582912.0f);
    floatv sum = 0.00132647352f;
    sum = sum * f + 0.00967151753f;
    sum = sum * f + 0.0555073377f;
    sum = sum * f + 0.24022242f;
    sum = sum * f + 0.693146978f;
    return as_floatv(as_intv(sum * f + 1.0f) + (as_intv(shifted) << 23));
#else
    return native_exp2(x);
#endif
}

// 1 / sqrt(x) for positive x, good only to 4 parts in ten thousand, in one instruction.
INLINE floatv rough_inverse_root(floatv x) {
#if ON_CPU && LANES == 16 && defined(__AVX512F__)
    return __builtin_ia32_rsqrt14ps512_mask(x, x, -1);
#elif ON_CPU && LANES == 8 && defined(__AVX__)
    return __builtin_ia32_rsqrtps256(x);
#else
    return native_rsqrt(x);
#endif
}
#endif

// For any power of x that is not negative. Results are kept within the normal floats.
INLINE floatv powv(floatv x, float power) {
    const floatv result = exp2v(clampv(power * log2v(x), -125.0f, 126.0f));
    return x > FLT_MIN ? result : (floatv)0.0f;
}

INLINE floatv with_sign_of(floatv magnitude, floatv sign) {
    return as_floatv(as_uintv(magnitude) | (as_uintv(sign) & 0x80000000u));
}
