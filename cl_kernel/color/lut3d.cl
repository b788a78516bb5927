// Look-up tables. A CPU's gathers fetch one number at a time and are slow, so each lane loads a whole entry
// and shuffles sort the channels into vectors.
#include "core/stage.cl"

// `place` counts entries. Past either end, and for what is not a number, it is that end or the first.
INLINE intv split_place(floatv place, float last, floatv* fraction) {
    place = clampv(place, 0.0f, last);
    const intv cell = to_intv(minv(place, last - 1.0f));
    *fraction = place - to_floatv(cell);
    return cell;
}

// Entries are red, green, blue and a spare float; `bytes` are from `table`.
INLINE floatv3 entries_at(Table table, intv bytes) {
#define ENTRY(lane) (*(global const float4*)((global const char*)table + (uint)LANE(bytes, lane)))
#if ON_CPU && LANES >= 8 && defined(__clang__)
    // Four rows that each hold entries n, n + 4, ..., so that no shuffle crosses 128 bits. MIX takes two
    // numbers from each quarter of p, and then the same two from q's.
#define QUARTER(first, i, j) first + i, first + j, LANES + first + i, LANES + first + j
#if LANES == 8
#define ROW(a, b, c, d) (floatv)(ENTRY(a), ENTRY(b))
#define MIX(p, q, i, j) __builtin_shufflevector(p, q, QUARTER(0, i, j), QUARTER(4, i, j))
#else
#define ROW(a, b, c, d) (floatv)(ENTRY(a), ENTRY(b), ENTRY(c), ENTRY(d))
#define MIX(p, q, i, j) \
    __builtin_shufflevector(p, q, QUARTER(0, i, j), QUARTER(4, i, j), QUARTER(8, i, j), QUARTER(12, i, j))
#endif
    const floatv row0 = ROW(0, 4, 8, c), row1 = ROW(1, 5, 9, d), row2 = ROW(2, 6, a, e),
                 row3 = ROW(3, 7, b, f);
    const floatv rg01 = MIX(row0, row1, 0, 1), rg23 = MIX(row2, row3, 0, 1);
    const floatv b01 = MIX(row0, row1, 2, 3), b23 = MIX(row2, row3, 2, 3);
    return (floatv3){MIX(rg01, rg23, 0, 2), MIX(rg01, rg23, 1, 3), MIX(b01, b23, 0, 2)};
#undef QUARTER
#undef ROW
#undef MIX
#else
    const float4 all[] = {EACH_LANE(ENTRY)};
#define RED(lane) all[LANE_INDEX(lane)].x
#define GREEN(lane) all[LANE_INDEX(lane)].y
#define BLUE(lane) all[LANE_INDEX(lane)].z
    return (floatv3){(floatv)(EACH_LANE(RED)), (floatv)(EACH_LANE(GREEN)), (floatv)(EACH_LANE(BLUE))};
#undef RED
#undef GREEN
#undef BLUE
#endif
#undef ENTRY
}

INLINE floatv3 add_weighted(floatv3 sum, floatv3 entry, floatv weight) {
    return (floatv3){entry.x * weight + sum.x, entry.y * weight + sum.y, entry.z * weight + sum.z};
}

// Tetrahedral interpolation: a walk from a cell's darkest corner to its brightest, along the axes in the
// order of their fractions. k: the last index, then each channel's scale and offset from value to place.
INLINE floatv3 lut_cube(floatv3 in, Here at, Coefficients k, Table table) {
    const int size = (int)k[0] + 1;
    const intv step_r = sizeof(float4), step_g = step_r * size, step_b = step_g * size;
    floatv r, g, b;
    const intv dark = split_place(in.x * k[1] + k[2], k[0], &r) * step_r +
                      split_place(in.y * k[3] + k[4], k[0], &g) * step_g +
                      split_place(in.z * k[5] + k[6], k[0], &b) * step_b;
    const intv bright = dark + (step_r + step_g + step_b);

    const floatv upper = maxv(r, g), lower = minv(r, g);
    const floatv most = maxv(upper, b), middle = maxv(minv(upper, b), lower), least = minv(lower, b);
    const intv first_step = b > upper ? step_b : (r > g ? step_r : step_g);
    const intv last_step = b < lower ? step_b : (r > g ? step_g : step_r);

    floatv3 sum = {0.0f, 0.0f, 0.0f};
    sum = add_weighted(sum, entries_at(table, dark), 1.0f - most);
    sum = add_weighted(sum, entries_at(table, dark + first_step), most - middle);
    sum = add_weighted(sum, entries_at(table, bright - last_step), middle - least);
    return add_weighted(sum, entries_at(table, bright), least);
}

// One channel's curve. Entries are a value and the rise to the next. k: the last index, the scale and offset.
INLINE floatv lut_curve(floatv in, Here at, Coefficients k, Table table) {
    floatv fraction;
    const intv cell = split_place(in * k[1] + k[2], k[0], &fraction);
#define PAIR(lane) ((global const float2*)table)[(uint)LANE(cell, lane)]
    const float2 pairs[] = {EACH_LANE(PAIR)};
#define VALUE(lane) pairs[LANE_INDEX(lane)].x
#define RISE(lane) pairs[LANE_INDEX(lane)].y
    return (floatv)(EACH_LANE(RISE)) * fraction + (floatv)(EACH_LANE(VALUE));
#undef PAIR
#undef VALUE
#undef RISE
}

// k: the shares of the picture and of the table's result. With no share, even infinite input leaves no trace.
INLINE floatv3 lut_mix(floatv3 in, floatv3 graded, Here at, Coefficients k) {
    if (k[0] == 0.0f) return graded;
    return (floatv3){in.x * k[0] + graded.x * k[1], in.y * k[0] + graded.y * k[1],
                     in.z * k[0] + graded.z * k[1]};
}
