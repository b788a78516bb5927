// Turns numbers into an output's codes. The numbers have a half added already, so dropping the fraction
// rounds.
#include "core/lanes.cl"

INLINE uintv clipped_code(floatv number, float greatest) {
    return as_uintv(to_intv(clamp_positive(number, 0.0f, greatest)));
}

#if ON_CPU && LANES == 16 && defined(__AVX512BW__)
#define X86(name) __builtin_ia32_##name##512
#elif ON_CPU && LANES == 8 && defined(__AVX2__)
#define X86(name) __builtin_ia32_##name##256
#endif

#ifdef X86
typedef char __attribute__((vector_size(4 * LANES))) x86_bytes;

// Saturation does the rest. It is only that a number past the integers would become negative.
INLINE intv whole_part(floatv number, int bounded) {
    if (bounded) return to_intv(number);
    return to_intv(as_floatv(as_intv(number) < as_int(255.0f) ? as_intv(number) : (intv)as_int(255.0f)));
}

// A word of `count` 8-bit codes, the first lowest. Its other bytes may be anything. `bounded` promises that
// the numbers are far within the integers.
INLINE uintv word_of_bytes(const floatv* numbers, int count, int bounded) {
    if (count == 1) return clipped_code(numbers[0], 255.0f);
#define PAIR(first) \
    X86(packssdw)(whole_part(numbers[first], bounded), whole_part(numbers[first + 1], bounded))
    const x86_bytes by_fours = X86(packuswb)(PAIR(0), PAIR(count - 2));
#undef PAIR
    const intv order = 0x0c080400 + 0x01010101 * (LANE_NUMBERS & 3);
    return __builtin_astype(X86(pshufb)(by_fours, __builtin_astype(order, x86_bytes)), uintv);
}
#undef X86
#else
INLINE uintv word_of_bytes(const floatv* numbers, int count, int bounded) {
    uintv word = 0;
    UNROLL
    for (int byte = 0; byte < count; ++byte)
#if ON_CPU
        word |= clipped_code(numbers[byte], 255.0f) << (8 * byte);
#else
        word |= CONVERT(uint, PASTE(WIDEN(convert_uchar), _sat)(numbers[byte])) << (8 * byte);
#endif
    return word;
}
#endif
