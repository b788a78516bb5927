// Lane types. A floatv holds LANES samples: the same site of consecutive 2x2 blocks along a row. The planner
// picks LANES for the device; with 1, the types are plain scalars.
//
// A comparison gives -1 in a vector and 1 in a scalar, so use its result only in ?:, &&, ||, any_lane and
// all_lanes.

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

// Clang, compiling for a real processor. By way of SPIR, it has no prefetch and no vector of 32.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define NATIVE_CLANG 1
#else
#define NATIVE_CLANG 0
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")
// For rare loops, which a CPU should keep small, and whose arrays a GPU should keep in registers.
#if ON_CPU
#define UNROLL_ON_GPU NO_UNROLL
#else
#define UNROLL_ON_GPU UNROLL
#endif
#define USUALLY(condition) __builtin_expect(condition, 1)

// EACH_LANE(F) is F(0), F(1), ...; F gets a hexadecimal digit for LANE and LANE_INDEX.
#define EACH_LANE_1(F) F(0)
#define EACH_LANE_2(F) EACH_LANE_1(F), F(1)
#define EACH_LANE_4(F) EACH_LANE_2(F), F(2), F(3)
#define EACH_LANE_8(F) EACH_LANE_4(F), F(4), F(5), F(6), F(7)
#define EACH_LANE_16(F) EACH_LANE_8(F), F(8), F(9), F(a), F(b), F(c), F(d), F(e), F(f)
#define EACH_LANE(F) PASTE(EACH_LANE_, LANES)(F)
#define LANE_INDEX(digit) 0x##digit

#if LANES == 1
#define WIDEN(name) name
#define LANE(value, digit) (value)
#define any_lane(condition) (condition)
#define all_lanes(condition) (condition)
#else
#define WIDEN(name) PASTE(name, LANES)
#define LANE(value, digit) (value).s##digit
#if ON_CPU && LANES == 8 && defined(__AVX__)
#define any_lane(condition) (__builtin_ia32_movmskps256(as_float8(condition)) != 0)
#define all_lanes(condition) (__builtin_ia32_movmskps256(as_float8(condition)) == 0xff)
#elif ON_CPU && LANES == 16 && defined(__AVX512DQ__)
#define any_lane(condition) (__builtin_ia32_cvtd2mask512(as_int16(condition)) != 0)
#define all_lanes(condition) (__builtin_ia32_cvtd2mask512(as_int16(condition)) == 0xffff)
#else
#define any_lane(condition) any(condition)
#define all_lanes(condition) all(condition)
#endif
#endif

typedef WIDEN(float) floatv;
typedef WIDEN(int) intv;
typedef WIDEN(uint) uintv;
typedef WIDEN(ushort) ushortv;
typedef WIDEN(uchar) ucharv;

// Several channels of one pixel: R, G, B or Y, U, V as x, y, z.
typedef struct {
    floatv x, y;
} floatv2;
typedef struct {
    floatv x, y, z;
} floatv3;
typedef struct {
    floatv x, y, z, w;
} floatv4;

#define as_floatv(value) WIDEN(as_float)(value)
#define as_intv(value) WIDEN(as_int)(value)
#define as_uintv(value) WIDEN(as_uint)(value)

// A CPU runtime's own conversions work on halves of a vector; the compiler's take one instruction.
#if ON_CPU && LANES > 1 && defined(__clang__)
#define CONVERT(type, value) __builtin_convertvector(value, WIDEN(type))
#else
#define CONVERT(type, value) WIDEN(convert_##type)(value)
#endif
#define to_floatv(value) CONVERT(float, value)
#define to_intv(value) CONVERT(int, value)

// 0, 1, 2, ...
#define LANE_NUMBERS ((intv)(EACH_LANE(LANE_INDEX)))

// One instruction each, unlike fmin and fmax on a CPU. Where `a` is not a number, the result is `b`.
INLINE floatv minv(floatv a, floatv b) {
#if ON_CPU
    return a < b ? a : b;
#else
    return fmin(a, b);
#endif
}

INLINE floatv maxv(floatv a, floatv b) {
#if ON_CPU
    return a > b ? a : b;
#else
    return fmax(a, b);
#endif
}

INLINE floatv clampv(floatv value, floatv low, floatv high) {
    return minv(maxv(value, low), high);
}

// For bounds that are not negative. Such floats order as their bits do, and a CPU compares integers on units
// that multiplications leave idle.
INLINE floatv clamp_positive(floatv value, floatv low, floatv high) {
#if ON_CPU
    const intv raised = as_intv(value) > as_intv(low) ? as_intv(value) : as_intv(low);
    return as_floatv(raised < as_intv(high) ? raised : as_intv(high));
#else
    return clampv(value, low, high);
#endif
}

#ifdef __NV_CL_C_VERSION
// Defines `name` as one of NVIDIA's instructions, lane by lane. Its built-ins keep denormal numbers whatever
// the build options say, which costs them up to three instructions more.
#define NVIDIA_INSTRUCTION(name, instruction)                                                            \
    INLINE floatv name(floatv x) {                                                                       \
        UNROLL                                                                                           \
        for (int lane = 0; lane < LANES; ++lane) asm(instruction " %0, %0;" : "+f"(((float*)&x)[lane])); \
        return x;                                                                                        \
    }
NVIDIA_INSTRUCTION(clamp_to_unit, "cvt.ftz.sat.f32.f32")
#else
INLINE floatv clamp_to_unit(floatv value) {
    return clamp_positive(value, 0.0f, 1.0f);
}
#endif

INLINE floatv absv(floatv value) {
    return as_floatv(as_intv(value) & 0x7fffffff);
}

#if ON_CPU
// Lane `index` modulo LANES of `values`, for each lane. It is one shuffle, but the compiler may not see that
// in a loop.
INLINE floatv pick_lanes(floatv values, intv index) {
#if LANES == 1
    return values;
#elif LANES == 8 && defined(__AVX2__)
    return __builtin_ia32_permvarsf256(values, index);
#elif LANES == 16 && defined(__AVX512F__)
    return __builtin_ia32_permvarsf512(values, index);
#elif defined(__clang__)
#define ONE(lane) values[LANE(index, lane) & (LANES - 1)]
    return (floatv)(EACH_LANE(ONE));
#undef ONE
#else
    return shuffle(values, as_uintv(index));
#endif
}
#endif

// One of eight numbers, by the low three bits of `index`.
INLINE floatv pick_of_8(const float* entries, intv index) {
#if ON_CPU && LANES >= 8
#define ONE(lane) entries[LANE_INDEX(lane) % 8]
    return pick_lanes((floatv)(EACH_LANE(ONE)), index);
#undef ONE
#else
#define PAIR(first) ((index & 1) != 0 ? (floatv)entries[first + 1] : (floatv)entries[first])
    return (index & 4) == 0 ? ((index & 2) == 0 ? PAIR(0) : PAIR(2)) : ((index & 2) == 0 ? PAIR(4) : PAIR(6));
#undef PAIR
#endif
}

INLINE intv clamp_index(intv index, int size) {
    index = index > 0 ? index : (intv)0;
    return index < size ? index : (intv)(size - 1);
}

// Reflects an index into 0 .. size - 1 without repeating the edge, which keeps a mosaic's colours.
INLINE int mirror(int index, int size) {
    const int period = max(2 * size - 2, 1);
    index = index < 0 ? -index : index;
    if (index >= period) index %= period;
    return index < size ? index : period - index;
}

// The same in a few instructions, for an index within some tens of the plane.
INLINE int mirror_near(int index, int size) {
    for (index = index < 0 ? -index : index; index >= size; index = index < 0 ? -index : index)
        index = max(2 * size - 2, 1) - index;
    return index;
}

INLINE intv mirrorv(intv index, int size) {
    const int period = max(2 * size - 2, 1);
    index = index < 0 ? -index : index;
    if (any_lane(index >= period)) index %= period;
    return index < size ? index : period - index;
}
