// A separable filter in one step, for pictures that grow or shrink only a few times. It makes a whole 2x2
// block, whose sites share the work down the columns. lower/resize.cpp lays the table out.
#include "core/source.cl"
#include "core/stage.cl"

// The most input columns that a run may need.
#define WIDEST_RUN 192

// The filters of one block row, and of the blocks along it in groups of eight.
typedef struct {
    int top, rows;
    Table down;  // For each input row, its weights in the block's two rows.
    int taps, sites;
    global const int* starts;  // By block and then site.
    Table across;
} Resize;

// Four taps of one site lie together, and blocks four apart share a vector.
INLINE Table across_weights(Resize resize, int block, int site, int tap) {
    return resize.across + ((block >> 3) * resize.sites + site) * resize.taps * 8 + (tap >> 2) * 32 +
           (block & 3) * 8 + (block & 4) + (tap & 3);
}

#if ON_CPU && LANES >= 8
typedef float4 ALIGNED(4) stored_float4;
typedef float8 ALIGNED(4) stored_float8;

INLINE float8 add_pairs(float8 a, float8 b) {
    return (float8)(a.s02, b.s02, a.s46, b.s46) + (float8)(a.s13, b.s13, a.s57, b.s57);
}

// One site of eight blocks. Each filter is contiguous in `line`, so it takes plain loads and no gather.
INLINE float8 filter_line(Resize resize, const float* line, int block, int site) {
    global const int* starts = resize.starts + block * resize.sites + site;
    float8 sums[4] = {0};
    int tap = 0;
    do {
        UNROLL
        for (int i = 0; i < 4; ++i)
            sums[i] += (float8)(*(const stored_float4*)(line + starts[i * resize.sites] + tap),
                                *(const stored_float4*)(line + starts[(i + 4) * resize.sites] + tap)) *
                       ((global const stored_float8*)across_weights(resize, block & -8, site, tap & -4))[i];
    } while ((tap += 4) < resize.taps);
    return add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

// Two runs of columns. `inside` is a constant.
INLINE void filter_down(Source in, Resize resize, int x, int inside, floatv* upper, floatv* lower) {
    floatv sums[4] = {0};
    NO_UNROLL
    for (int row = 0; row < resize.rows; ++row) {
        UNROLL
        for (int i = 0; i < 2; ++i) {
            const floatv value = inside ? source_site(in, x + i * LANES, 1, 0, resize.top + row)
                                        : source_run(in, x + i * LANES, 1, resize.top + row);
            sums[i] += value * resize.down[2 * row];
            sums[2 + i] += value * resize.down[2 * row + 1];
        }
    }
    upper[0] = sums[0];
    upper[1] = sums[1];
    lower[0] = sums[2];
    lower[1] = sums[3];
}

INLINE void resize_run(Source in, Resize resize, int first, int taps, int sites_y, floatv* out) {
    floatv lines[2][WIDEST_RUN / LANES + 3];
    const int a = resize.starts[first * resize.sites], b = resize.starts[(first + LANES) * resize.sites - 1];
    const int left = min(a, b), width = max(a, b) + taps - left;
    int done = 0;
    for (; done * LANES < width; done += 2) {
        if (USUALLY(left + (done + 2) * LANES <= in.width))
            filter_down(in, resize, left + done * LANES, 1, lines[0] + done, lines[1] + done);
        else
            filter_down(in, resize, left + done * LANES, 0, lines[0] + done, lines[1] + done);
    }
    // Taps come in fours, and even one with no weight must be a number.
    lines[0][done] = lines[1][done] = 0.0f;
    UNROLL
    for (int site = 0; site < resize.sites * sites_y; ++site) {
        const float* line = (const float*)lines[site / resize.sites] - left;
#if LANES == 8
        out[site] = filter_line(resize, line, first, site % resize.sites);
#else
        out[site] = (floatv)(filter_line(resize, line, first, site % resize.sites),
                             filter_line(resize, line, first + 8, site % resize.sites));
#endif
    }
}
#else
INLINE void resize_run(Source in, Resize resize, int first, int taps, int sites_y, floatv* out) {
    UNROLL
    for (int site = 0; site < resize.sites; ++site) {
#define ONE(lane) resize.starts[(first + LANE_INDEX(lane)) * resize.sites + site]
        const intv left = (intv)(EACH_LANE(ONE));
#undef ONE
        for (int tap = 0; tap < taps; ++tap) {
#define ONE(lane) *across_weights(resize, first + LANE_INDEX(lane), site, tap)
            const floatv weight = (floatv)(EACH_LANE(ONE));
#undef ONE
            for (int row = 0; row < resize.rows; ++row) {
                const floatv value = weight * source_at(in, left + tap, resize.top + row);
                out[site] += value * resize.down[2 * row];
                if (sites_y == 2) out[resize.sites + site] += value * resize.down[2 * row + 1];
            }
        }
    }
}
#endif

// The block's sites, row by row. k: taps across, rows down, and the blocks that the table has across.
INLINE floatv4 resize_block(Source in, Here at, Coefficients k, Table table, int sites_x, int sites_y) {
    const int taps = k[0], rows = k[1], columns = (int)k[2] * sites_x, padded = (taps + 3) & -4;
    const Table down = table + columns * (1 + padded) + at.y * (1 + 2 * rows);
    const Resize resize = {as_int(*down),  rows, down + 1, padded, sites_x, (global const int*)table,
                           table + columns};
    Source codes = in;
    codes.scaled = 0;
    floatv out[4] = {0};
    resize_run(codes, resize, at.first, taps, sites_y, out);
    return (floatv4){source_scaled(in, out[0]), source_scaled(in, out[1]), source_scaled(in, out[2]),
                     source_scaled(in, out[3])};
}

INLINE floatv resized_site(floatv4 block, Here at, Coefficients k, int sites_x) {
    const int site = at.site_y * sites_x + at.site_x;
    return site == 0 ? block.x : site == 1 ? block.y : site == 2 ? block.z : block.w;
}

// In each half of a word, the sum of its two bytes.
INLINE uintv add_byte_pairs(uintv words) {
#if ON_CPU && LANES == 8 && defined(__AVX2__)
    typedef char __attribute__((vector_size(32))) bytes;
    return as_uintv(__builtin_ia32_pmaddubsw256(__builtin_astype(words, bytes),
                                                __builtin_astype((uintv)0x01010101, bytes)));
#else
    return (words & 0x00ff00ffu) + (words >> 8 & 0x00ff00ffu);
#endif
}

// The sums of the 2x2 blocks of bytes at (x, y), where a word holds those of a block's whole row.
INLINE void sum_bytes(Source in, int x, int y, floatv* sums) {
    const uintv upper = load_words(source_row(in, y) + x * in.step, 4, 1, 0);
    const uintv lower = load_words(source_row(in, y + 1) + x * in.step, 4, 1, 0);
    if (in.offset == 0) {
        source_prefetch(in, x, y + 4 / in.step);
        source_prefetch(in, x, y + 4 / in.step + 1);
    }
    if (in.step == 1) {
        const uintv both = add_byte_pairs(upper) + add_byte_pairs(lower);
        sums[0] = to_floatv(as_intv(both & 0xffffu));
        sums[1] = to_floatv(as_intv(both >> 16));
    } else {
        const uintv both = (upper >> 8 * in.offset & 0x00ff00ffu) + (lower >> 8 * in.offset & 0x00ff00ffu);
        sums[0] = to_floatv(as_intv((both >> 16) + (both & 0xffffu)));
    }
}

// As resize_block, for the mean of each 2x2 block, which needs no table.
INLINE floatv4 halve_block(Source in, Here at, Coefficients k, int sites_x, int sites_y) {
    const int step = 2 * sites_x, x = step * at.first, y = 2 * sites_y * at.y, sites = sites_x * sites_y;
    Source codes = in;
    codes.scaled = 0;
    floatv sums[4] = {0};
    if (!USUALLY(x + step * LANES <= in.width && y + 2 * sites_y <= in.height)) {
        UNROLL
        for (int site = 0; site < 4; ++site) {
            NO_UNROLL
            for (int i = 0; i < 4 && site < sites; ++i)
                sums[site] += mirrored_one_by_one(codes, x + site % sites_x * 2 + i % 2, step,
                                                  y + site / sites_x * 2 + i / 2);
        }
    } else if (in.size == 1 && step * in.step == 4) {
        sum_bytes(in, x, y, sums);
        if (sites_y == 2) sum_bytes(in, x, y + 2, sums + sites_x);
    } else {
        UNROLL
        for (int i = 0; i < 4 * sites; ++i)
            sums[i / 4] +=
                source_site(codes, x, step, i / 4 % sites_x * 2 + i % 2, y + i / 4 / sites_x * 2 + i / 2 % 2);
    }
#define MEAN(site) in.scaled ? sums[site] * (0.25f * in.scale) + in.bias : 0.25f * sums[site]
    return (floatv4){MEAN(0), MEAN(1), MEAN(2), MEAN(3)};
#undef MEAN
}
