// Reads one channel of a stored picture as values, whatever its format.
#include "core/words.cl"

typedef struct {
    global const uchar* data;
    int pitch, width, height;
    // Constants. Sample x is `size` bytes at (offset + x * step) * size; a size of 4 is a float.
    int size, offset, step;
    int packed_bits;  // 10, 12 or 14 for MIPI CSI-2, and otherwise 0.
    int scaled;       // Whether `scale` and `bias` apply.
    float scale, bias;
} Source;

// A code as a number, and that as a value. A filter whose weights add up to one can go between the two.
INLINE floatv source_number(Source source, uintv code) {
    return source.size == 4 ? as_floatv(code) : to_floatv(as_intv(code));
}

INLINE floatv source_scaled(Source source, floatv number) {
    return source.scaled ? number * source.scale + source.bias : number;
}

INLINE floatv source_value(Source source, uintv code) {
    return source_scaled(source, source_number(source, code));
}

INLINE global const uchar* source_row(Source source, int y) {
    return source.data + (size_t)(uint)y * (uint)source.pitch;
}

// CSI-2 stores the high bytes of 2 or 4 pixels, and then their low bits, the first pixel's lowest.
INLINE uint packed_code(global const uchar* row, uint x, uint bits) {
    const uint pixels = bits == 12 ? 2 : 4, spare = bits - 8;
    global const uchar* group = row + x / pixels * (pixels * bits / 8);
    const uint first = x % pixels * spare;
    uint low = group[pixels + first / 8];
    if (bits == 14) low |= group[pixels + (first + spare - 1) / 8] << 8;
    return group[x % pixels] << spare | (low >> first % 8 & ((1 << spare) - 1));
}

#if ON_CPU && LANES >= 8 && NATIVE_CLANG
#define UNPACKS_RUNS 1
typedef uchar16 ALIGNED(1) stored_uchar16;
typedef uchar __attribute__((ext_vector_type(32))) uchar32;

// One site of the 16 pixels at `run`. Each half is within 16 bytes, so its bytes reach their lanes in one
// shuffle.
INLINE uint8 packed_site(global const uchar* run, int bits, int site) {
    const int pixels = bits == 12 ? 2 : 4, spare = bits - 8, last = 2 * bits - 16;
    const uchar16 halves[] = {*(global const stored_uchar16*)run,
                              *(global const stored_uchar16*)(run + last)};
    uchar32 bytes = 0;
    uint8 shift;
    UNROLL
    for (int lane = 0; lane < 8; ++lane) {
        const int x = 2 * lane + site, first = x % pixels * spare;
        const int group = x / pixels * (pixels * bits / 8) - lane / 4 * last;
        bytes[4 * lane] = halves[lane / 4][group + pixels + first / 8];
        bytes[4 * lane + 1] = halves[lane / 4][group + pixels + (first + spare - 1) / 8];
        bytes[4 * lane + 2] = halves[lane / 4][group + x % pixels];
        shift[lane] = first % 8;
    }
    const uint8 word = __builtin_astype(bytes, uint8);
    return word >> 16 << spare | (word >> shift & ((1 << spare) - 1));
}
#else
#define UNPACKS_RUNS 0
#endif

INLINE uint source_code(Source source, int x, int y) {
    global const uchar* row = source_row(source, y);
    if (source.packed_bits) return packed_code(row, x, source.packed_bits);
    return load_word(row + (source.offset + x * source.step) * source.size, source.size);
}

// Any samples, which must be inside the plane.
INLINE floatv source_at(Source source, intv x, intv y) {
#define ONE(lane) source_code(source, LANE(x, lane), LANE(y, lane))
    return source_value(source, (uintv)(EACH_LANE(ONE)));
#undef ONE
}

INLINE floatv mirrored_one_by_one(Source source, int first, int step, int y) {
    union {
        uintv all;
        uint lane[LANES];
    } code;
    y = mirror_near(y, source.height);
    UNROLL_ON_GPU
    for (int lane = 0; lane < LANES; ++lane)
        code.lane[lane] = source_code(source, mirror_near(first + lane * step, source.width), y);
    return source_value(source, code.all);
}

// Samples first, first + step, ... of row y, mirrored where they are a little outside.
RARE floatv source_mirrored(Source source, int first, int step, int y) {
    return mirrored_one_by_one(source, first, step, y);
}

// One site of LANES groups of `sites` samples, the first at x. All must be inside the plane. The sites of a
// group read the same words, so they share one load.
INLINE floatv source_site(Source source, int x, int sites, int site, int y) {
#if UNPACKS_RUNS
    if (source.packed_bits && sites == 2 && x % 4 == 0) {
        global const uchar* run = source_row(source, y) + x / 4 * (source.packed_bits / 2);
#define EIGHT_LANES(part) packed_site(run + part * 2 * source.packed_bits, source.packed_bits, site)
#if LANES == 8
        return source_value(source, EIGHT_LANES(0));
#else
        return source_value(source, (uintv)(EIGHT_LANES(0), EIGHT_LANES(1)));
#endif
#undef EIGHT_LANES
    }
#endif
    if (source.packed_bits) return source_at(source, x + site + sites * LANE_NUMBERS, y);
    const int bytes = sites * source.step * source.size;
    const int size = bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
    const int byte = (source.offset + site * source.step) * source.size;
    global const uchar* run = source_row(source, y) + x * source.step * source.size;
    const uintv word = load_words(run, size, bytes / size, byte / size);
    return source_value(source, word >> (byte % size * 8) & 0xffffffffu >> (32 - 8 * source.size));
}

#if ON_CPU
// What source_mirrored gives for `columns` values of `first` and `rows` of `y`, for a run at the frame's
// edge. It is a loop with no call, since a call would cost the common path every vector register.
INLINE void source_patch(Source source, int first, int step, int y, int columns, int rows, floatv* patch) {
    NO_UNROLL
    for (int column = 0; column < columns; ++column) {
        // Reflections mostly lie in the run that is nearest inside the plane.
        const int x = first + column, shift = step - 1;
        const int start = min(max(x >> shift, 0), (source.width >> shift) - LANES);
        const intv at = x + step * LANE_NUMBERS, inside = at < source.width ? at : 2 * source.width - 2 - at;
        const intv lane = ((at < 0 ? -at : inside) >> shift) - start;
        const int is_whole_groups = !source.packed_bits || (UNPACKS_RUNS && start % 2 == 0);
        const int is_near = is_whole_groups && start >= 0 && all_lanes(lane >= 0 && lane < LANES);
        NO_UNROLL
        for (int row = 0; row < rows; ++row) {
#define RUN(site)                                                                     \
    source_site(source, (source.packed_bits ? start & -2 : start) * step, step, site, \
                mirror_near(y + row, source.height))
            patch[row * columns + column] = is_near ? pick_lanes(x & shift ? RUN(1) : RUN(0), lane)
                                                    : mirrored_one_by_one(source, x, step, y + row);
#undef RUN
        }
    }
}
#endif

// Asks a CPU to bring sample (x, y) into its second-level cache. Any place is harmless.
INLINE void source_prefetch(Source source, int x, int y) {
#if ON_CPU && NATIVE_CLANG
    const int byte = source.packed_bits ? x * source.packed_bits >> 3 : x * source.step * source.size;
    __builtin_prefetch((const void*)(size_t)(source_row(source, y) + byte), 0, 2);
#endif
}

// As source_mirrored, and fast away from the edges. `step` is 1 or 2, as in Here.
INLINE floatv source_run(Source source, int first, int step, int y) {
#if ON_CPU
    if (first >= 0 && first + step * LANES <= source.width && y >= 0 && y < source.height)
        return source_site(source, first, step, 0, y);
#endif
    return source_mirrored(source, first, step, y);
}
