// Moves runs of LANES groups between memory and lanes. A group is the bytes that one row of a 2x2 block takes
// in one plane of memory: `count` words of `size` bytes each. Both are constants, so the choices fold away.
#include "core/lanes.cl"

// A CPU reads any address. For a GPU, the host aligns rows to 16 bytes and the planner aligns runs.
#if ON_CPU
#define ALIGNED(bytes) __attribute__((aligned(1)))
#else
#define ALIGNED(bytes) __attribute__((aligned((bytes) < 16 ? (bytes) : 16)))
#endif
typedef uintv ALIGNED(4 * LANES) stored_uintv;
typedef ushortv ALIGNED(2 * LANES) stored_ushortv;
typedef ucharv ALIGNED(LANES) stored_ucharv;
typedef uint ALIGNED(4) stored_uint;
typedef ushort ALIGNED(2) stored_ushort;

// Code for frame edges. Out of line it halves a CPU's compile time; a GPU's compiler prunes it better inline.
#if ON_CPU
#define RARE static __attribute__((noinline))
#else
#define RARE INLINE
#endif

INLINE uint load_word(global const uchar* address, int size) {
    if (size == 4) return *(global const stored_uint*)address;
    return size == 2 ? *(global const stored_ushort*)address : *address;
}

INLINE void store_word(global uchar* address, int size, uint word) {
    if (size == 4) *(global stored_uint*)address = word;
    if (size == 2) *(global stored_ushort*)address = word;
    if (size == 1) *address = word;
}

// Word `index` of each group.
INLINE uintv load_words(global const uchar* run, int size, int count, int index) {
    if (count == 1 && size == 1) return CONVERT(uint, *(global const stored_ucharv*)run);
    if (count == 1 && size == 2) return CONVERT(uint, *(global const stored_ushortv*)run);
    if (count == 1) return *(global const stored_uintv*)run;
#if LANES > 1
    if (count == 2 && size == 4) {
        const uintv low = ((global const stored_uintv*)run)[0], high = ((global const stored_uintv*)run)[1];
        return index == 0 ? (uintv)(low.even, high.even) : (uintv)(low.odd, high.odd);
    }
#endif
#define ONE(lane) load_word(run + (LANE_INDEX(lane) * count + index) * size, size)
    return (uintv)(EACH_LANE(ONE));
#undef ONE
}

// With `past_cache`, a CPU does not first fetch the line that it is about to overwrite. Such stores are
// ordered by the group's next ticket; see core/strip.cl. `volatile` keeps the compiler from merging the two
// paths, which would lose the hint. Inline assembly is no way out: PoCL 5 aborts on it.
#if ON_CPU && LANES >= 8 && defined(__AVX2__) && defined(__clang__)
#define STORE_RUN(type, address, value, past_cache)                                \
    if (sizeof(type) >= 32 && past_cache && (size_t)(address) % sizeof(type) == 0) \
        __builtin_nontemporal_store(value, (global type*)(address));               \
    else                                                                           \
        *(volatile global stored_##type*)(address) = value
#else
#define STORE_RUN(type, address, value, past_cache) *(global stored_##type*)(address) = value
#endif

INLINE void store_words(global uchar* run, int size, int count, const uintv* words, int past_cache) {
    if (count == 1) {
        if (size == 1) *(global stored_ucharv*)run = CONVERT(uchar, words[0]);
        if (size == 2) {
            STORE_RUN(ushortv, run, CONVERT(ushort, words[0]), past_cache);
        }
        if (size == 4) {
            STORE_RUN(uintv, run, words[0], past_cache);
        }
        return;
    }
#if LANES > 1
    if (count == 2 && size == 4) {
        uintv low, high;
        low.even = words[0].lo;
        low.odd = words[1].lo;
        high.even = words[0].hi;
        high.odd = words[1].hi;
        STORE_RUN(uintv, run, low, past_cache);
        STORE_RUN(uintv, run + sizeof low, high, past_cache);
        return;
    }
#endif
    UNROLL
    for (int index = 0; index < count; ++index) {
#define ONE(lane) store_word(run + (LANE_INDEX(lane) * count + index) * size, size, LANE(words[index], lane))
        EACH_LANE(ONE);
#undef ONE
    }
}

// Stores no more than `bytes` of a run, at the end of a row.
INLINE void store_some_words(global uchar* run, int size, int count, const uintv* words, int bytes) {
    UNROLL
    for (int index = 0; index < count; ++index) {
        union {
            uintv all;
            uint lane[LANES];
        } word = {words[index]};
        UNROLL_ON_GPU
        for (int lane = 0; lane < LANES; ++lane) {
            const int at = (lane * count + index) * size, left = bytes - at;
            if (left >= size) store_word(run + at, size, word.lane[lane]);
            if (left >= size || left <= 0) continue;
            if (left & 2) store_word(run + at, 2, word.lane[lane]);
            if (left & 1) run[at + (left & 2)] = word.lane[lane] >> (8 * (left & 2));
        }
    }
}
