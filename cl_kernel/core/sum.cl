// Sums by zone, and histograms. They are kept in integers, so they do not depend on lanes or on the order of
// work. A work-group takes one row of zones, and leaves its results for the host to gather.
#include "core/tile.cl"

// As the host's Zones, but a zone's size counts 2x2 blocks.
typedef struct {
    int2 area;
    int width, height, row_step, columns, rows;
} Zones;

#define MAX_COLUMNS 32
// Work-items that share a zone.
#define SLICES ((GROUP_SIZE + MAX_COLUMNS - 1) / MAX_COLUMNS)
// Neighbours mostly fall in one bin. With several copies of it, one count need not wait for the last.
#define COPIES 8
// One more bin takes the lanes that are outside the picture.
#define COUNTERS(bins) (((bins) + 1) * COPIES)

#if GROUP_SIZE == 1
#define ADD_TO(counter, amount) (counter) += (amount)
#else
#define ADD_TO(counter, amount) atomic_add(&(counter), amount)
#endif

INLINE Zones zones_from(const float* k) {
    const int width = (int)k[2] & -16;  // It is whole runs already, and this tells the compiler so.
    return (Zones){(int2)((int)k[0], (int)k[1]), width, (int)k[3], (int)k[4], (int)k[5], (int)k[6]};
}

// A task is one slice of one zone. These use the kernel's `zones` and `zone_row`.
#define FOR_EACH_TASK for (int task = WORK_ITEM; task < zones.columns * SLICES; task += GROUP_SIZE)
#define FOR_EACH_SAMPLED_RUN(margin_x, margin_y)                                                 \
    for (int ty = zone_row * zones.height + zones.row_step / 2;                                  \
         ty < min((zone_row + 1) * zones.height, (zones.area.y + 1) >> 1); ty += zones.row_step) \
        for (int tx = task / SLICES * zones.width + task % SLICES * LANES;                       \
             tx < min((task / SLICES + 1) * zones.width, (zones.area.x + 1) >> 1); tx += SLICES * LANES)

// Whether site (x, y) of each block of a run is in the area.
INLINE intv is_covered(Zones zones, int bx, int by, int x, int y) {
    return 2 * (bx + LANE_NUMBERS) + x < (2 * by + y < zones.area.y ? zones.area.x : 0);
}

INLINE void clear_counters(local int* counters, int count) {
    for (int index = WORK_ITEM; index < count; index += GROUP_SIZE) counters[index] = 0;
}

// A sample's share, in units of 2^-16.
INLINE intv summand(floatv value, intv covered) {
    const intv units = to_intv(clampv(value, -1.0f, 1.0f) * 65536.0f + 65536.5f) - 65536;
    return covered ? units : (intv)0;
}

INLINE void add_lanes(local int* total, intv partial) {
#if LANES == 16
    const int8 eight = partial.lo + partial.hi;
#elif LANES == 8
    const int8 eight = partial;
#endif
#if LANES >= 8
    const int4 four = eight.lo + eight.hi;
    const int2 two = four.lo + four.hi;
    ADD_TO(*total, two.x + two.y);
#else
    int sum = 0;
#define ONE(lane) sum += LANE(partial, lane)
    EACH_LANE(ONE);
#undef ONE
    ADD_TO(*total, sum);
#endif
}

INLINE void count_in_bins(local int* counters, int bins, floatv bin, intv covered) {
    const intv index = covered ? to_intv(clampv(bin, 0.0f, bins - 1.0f)) : (intv)bins;
    union {
        intv all;
        int lane[LANES];
    } place = {index * COPIES + ((LANE_NUMBERS + WORK_ITEM * LANES) & (COPIES - 1))};
    UNROLL
    for (int lane = 0; lane < LANES; ++lane) ADD_TO(counters[place.lane[lane]], 1);
}

// All the groups' sums come first, and then all their histograms.
INLINE void store_survey(global long* results, Zones zones, int row, local const int* totals,
                         int sums_per_zone, local const int* counters, int bins) {
    const int sums = zones.columns * sums_per_zone;
    if (row >= zones.rows) return;
    for (int index = WORK_ITEM; index < sums; index += GROUP_SIZE)
        results[row * sums + index] = totals[index];
    for (int bin = WORK_ITEM; bin < bins; bin += GROUP_SIZE) {
        int count = 0;
        for (int copy = 0; copy < COPIES; ++copy) count += counters[bin * COPIES + copy];
        results[zones.rows * sums + row * bins + bin] = count;
    }
}
