// Finds where each of a grid of patches has gone since the frame before: a search for whole pixels from the
// coarsest level of a pyramid down, and then Lucas-Kanade in its inverse compositional form (Baker and
// Matthews, 2004). Both ignore a change of brightness.
//
// A work-group of ITEMS takes one patch, whose rows are each a float16. The host defines ITEMS, 1 or 16, and
// UNIT.
#include "core/lanes.cl"

#define SIDE 16
#define ROWS (SIDE / ITEMS)

typedef struct {
    global const float *before, *now;
    int2 size;
} Level;

// A plane's rows are a multiple of 64 bytes apart.
INLINE int pitch_of(Level level) {
    return (level.size.x + 15) & ~15;
}

INLINE float16 run_at(global const float* plane, int offset) {
#if ON_CPU
    typedef float16 __attribute__((aligned(4))) stored_float16;
    return *(global const stored_float16*)(plane + offset);
#else
    return vload16(0, plane + offset);
#endif
}

INLINE float total(float16 v) {
    const float8 eight = v.lo + v.hi;
    const float4 four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

// Leaves each item's `value` in `shared`, for all to read.
INLINE void share(local float8* shared, float8 value) {
#if ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    shared[get_local_id(0)] = value;
#if ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE float8 group_sum(local float8* shared, float8 value) {
    share(shared, value);
    float8 sum = 0.0f;
    for (int item = 0; item < ITEMS; ++item) sum += shared[item];
    return sum;
}

INLINE int2 within(int2 value, int2 low, int2 high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

// The corner of a patch near `center` that is `margin` inside the picture, and if it can be, after `shift`
// too.
INLINE int2 corner_near(Level level, int2 center, int2 shift, int margin) {
    const int2 last = level.size - SIDE - margin;
    return within(within(center - SIDE / 2 + shift, (int2)margin, last) - shift, (int2)margin, last);
}

// The variance of the difference, over every other row.
INLINE float mismatch(Level level, int2 corner, int2 shift) {
    const int2 to = corner + shift;
    if (to.x < 0 || to.y < 0 || to.x > level.size.x - SIDE || to.y > level.size.y - SIDE) return FLT_MAX;
    const int pitch = pitch_of(level);
    float16 sum = 0.0f, squares = 0.0f;
    UNROLL
    for (int row = 0; row < SIDE; row += 2) {
        const float16 difference = run_at(level.now, (to.y + row) * pitch + to.x) -
                                   run_at(level.before, (corner.y + row) * pitch + corner.x);
        sum += difference;
        squares += difference * difference;
    }
    const float mean = total(sum) / (SIDE * SIDE / 2);
    return total(squares - sum * mean);
}

// `best` is a mismatch and its shift. Of equals, the shift nearest to `around` wins.
INLINE float3 search_square(Level level, int2 corner, int2 around, int radius, float3 best) {
    const int side = 2 * radius + 1;
    for (int i = get_local_id(0); i < side * side; i += ITEMS) {
        const int2 step = (int2)(i % side, i / side) - radius, shift = around + step;
        const float cost = mismatch(level, corner, shift) + 1e-6f * (step.x * step.x + step.y * step.y);
        if (cost < best.x) best = (float3)(cost, shift.x, shift.y);
    }
    return best;
}

// A coarse patch is so wide that something moving nearby may have misled `guess`, so small shifts are tried
// too.
INLINE int2 search(Level level, int2 center, int2 guess, int radius, int still_radius, local float8* shared) {
    const int2 corner = corner_near(level, center, guess, 4);
    float3 best = (float3)(FLT_MAX, guess.x, guess.y);
    best = search_square(level, corner, (int2)0, still_radius, best);
    const int2 reach = (guess < 0 ? -guess : guess) + radius;
    if (reach.x > still_radius || reach.y > still_radius)
        best = search_square(level, corner, guess, radius, best);
    share(shared, (float8)(best, 0, 0, 0, 0, 0));
    best = shared[0].s012;
    for (int item = 1; item < ITEMS; ++item)
        if (shared[item].s0 < best.x) best = shared[item].s012;
    return (int2)((int)best.y, (int)best.z);
}

// This item's rows of the patch in the frame before, less their means.
typedef struct {
    float16 value[ROWS], by_x[ROWS], by_y[ROWS];
    float mean;
    // Sums over the whole patch of the products of by_x (x), by_y (y) and value (v).
    float xx, xy, yy, xv, yv, vv;
} Patch;

INLINE void read_patch(Patch* patch, Level level, int2 corner, local float8* shared) {
    const int pitch = pitch_of(level);
    float16 sum = 0.0f, sum_x = 0.0f, sum_y = 0.0f;
    for (int row = 0; row < ROWS; ++row) {
        const int at = (corner.y + (int)get_local_id(0) * ROWS + row) * pitch + corner.x;
        sum += patch->value[row] = run_at(level.before, at);
        sum_x += patch->by_x[row] = 0.5f * (run_at(level.before, at + 1) - run_at(level.before, at - 1));
        sum_y += patch->by_y[row] =
            0.5f * (run_at(level.before, at + pitch) - run_at(level.before, at - pitch));
    }
    const float8 mean =
        group_sum(shared, (float8)(total(sum), total(sum_x), total(sum_y), 0, 0, 0, 0, 0)) / (SIDE * SIDE);
    float16 xx = 0.0f, xy = 0.0f, yy = 0.0f, xv = 0.0f, yv = 0.0f, vv = 0.0f;
    for (int row = 0; row < ROWS; ++row) {
        const float16 v = patch->value[row] -= mean.s0, x = patch->by_x[row] -= mean.s1,
                      y = patch->by_y[row] -= mean.s2;
        xx += x * x, xy += x * y, yy += y * y, xv += x * v, yv += y * v, vv += v * v;
    }
    const float8 sums =
        group_sum(shared, (float8)(total(xx), total(xy), total(yy), total(xv), total(yv), total(vv), 0, 0));
    patch->mean = mean.s0;
    patch->xx = sums.s0, patch->xy = sums.s1, patch->yy = sums.s2;
    patch->xv = sums.s3, patch->yv = sums.s4, patch->vv = sums.s5;
}

// Sums of the present frame's samples from `place` on, times: by_x, by_y, value, and themselves less their
// mean.
INLINE float4 correlate(const Patch* patch, Level level, float2 place, local float8* shared) {
    const int pitch = pitch_of(level);
    const int2 whole = within((int2)((int)place.x, (int)place.y), (int2)0, level.size - SIDE - 1);
    const float2 part = place - (float2)(whole.x, whole.y);
    int at = (whole.y + (int)get_local_id(0) * ROWS) * pitch + whole.x;
    float16 above = run_at(level.now, at) * (1 - part.x) + run_at(level.now, at + 1) * part.x;
    float16 x = 0.0f, y = 0.0f, v = 0.0f, sum = 0.0f, squares = 0.0f;
    for (int row = 0; row < ROWS; ++row) {
        at += pitch;
        const float16 below = run_at(level.now, at) * (1 - part.x) + run_at(level.now, at + 1) * part.x;
        const float16 sample = above + (below - above) * part.y - patch->mean;
        x += sample * patch->by_x[row], y += sample * patch->by_y[row], v += sample * patch->value[row];
        sum += sample, squares += sample * sample;
        above = below;
    }
    const float8 sums =
        group_sum(shared, (float8)(total(x), total(y), total(v), total(sum), total(squares), 0, 0, 0));
    return (float4)(sums.s012, sums.s4 - sums.s3 * sums.s3 / (SIDE * SIDE));
}

INLINE float root(float square) {
    return native_sqrt(square > 1e-24f ? square : 1e-24f);
}

// The fields of a `Track`, from level `n`, where the patch has moved by about `guess`.
INLINE float8 refine(Level level, int n, int2 center, int2 guess, local float8* shared) {
    const int2 corner = corner_near(level, center, guess, 2);
    Patch patch;
    read_patch(&patch, level, corner, shared);
    const float inverse = 1.0f / (patch.xx * patch.yy - patch.xy * patch.xy + 1e-20f);
    const float2 origin = (float2)(corner.x, corner.y), start = origin + (float2)(guess.x, guess.y);
    float2 place = start;
    float4 sums;
    for (int round = 0; round < 5; ++round) {
        sums = correlate(&patch, level, place, shared);
        const float2 error = sums.xy * (root(patch.vv) / root(sums.w)) - (float2)(patch.xv, patch.yv);
        place -= (float2)(patch.yy * error.x - patch.xy * error.y, patch.xx * error.y - patch.xy * error.x) *
                 inverse;
        // Comparisons in this order also put an end to what is not a number.
        place = place > start - 2.0f ? place : start - 2.0f;
        place = place < start + 2.0f ? place : start + 2.0f;
    }
    const float half_gap = 0.5f * (patch.xx - patch.yy), scale = 1 << n;
    const float weakest = 0.5f * (patch.xx + patch.yy) - root(half_gap * half_gap + patch.xy * patch.xy);
    return (float8)((origin + SIDE / 2) * scale - 0.5f, (place - origin) * scale, root(weakest) / SIDE,
                    root(sums.w) / SIDE, sums.z / (root(patch.vv) * root(sums.w)), scale);
}

#define OF_LEVEL(name, n) (n == 0 ? name##0 : n == 1 ? name##1 : n == 2 ? name##2 : name##3)
#define LEVEL(n) ((Level){OF_LEVEL(before, n), OF_LEVEL(now, n), (size + (1 << n) - 1) >> n})

// Levels past `levels` are not read. Each patch leaves the fields of a `Track`, in units of 1 / UNIT.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void track(
    global const float* before0, global const float* now0, global const float* before1,
    global const float* now1, global const float* before2, global const float* now2,
    global const float* before3, global const float* now3, int2 size, int levels, global long* tracks) {
    local float8 shared[ITEMS];
    const int2 cell = (int2)(get_group_id(0), get_group_id(1)),
               cells = (int2)(get_num_groups(0), get_num_groups(1));
    const int2 center = (2 * cell + 1) * size / (2 * cells);

    int2 guesses[5];
    guesses[levels] = 0;
    for (int n = levels - 1; n >= 0; --n) {
        const int still_radius = n == levels - 1 ? 4 : n == 0 ? 0 : n + 2;
        guesses[n] = search(LEVEL(n), center >> n, 2 * guesses[n + 1], n == 0 ? 1 : 2, still_radius, shared);
    }
    // Where noise or blur drowns the finest detail, a coarser level may still have some.
    float8 found = -1.0f;
    for (int n = 0; n < levels && n < 3 && found.s6 < 0.85f; ++n) {
        const float8 coarser = refine(LEVEL(n), n, center >> n, guesses[n], shared);
        if (coarser.s6 > found.s6) found = coarser;
    }
    if (get_local_id(0) != 0) return;
    found = found > -1e6f && found < 1e6f ? found : 0.0f;
    vstore8(convert_long8(found * (float)UNIT), cell.y * cells.x + cell.x, tracks);
}
