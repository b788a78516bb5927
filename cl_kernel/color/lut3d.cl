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
#if LANES == 8 || LANES == 16
    // Four rows that each hold entries n, n + 4, ..., so that no shuffle crosses 128 bits.
#if LANES == 8
#define ROW(a, b, c, d) (floatv)(ENTRY(a), ENTRY(b))
#define QUADS(F, a, b) (floatv)(F(a, b, 0, 1, 2, 3), F(a, b, 4, 5, 6, 7))
#else
#define ROW(a, b, c, d) (floatv)(ENTRY(a), ENTRY(b), ENTRY(c), ENTRY(d))
#define QUADS(F, p, q) \
    (floatv)(F(p, q, 0, 1, 2, 3), F(p, q, 4, 5, 6, 7), F(p, q, 8, 9, a, b), F(p, q, c, d, e, f))
#endif
#define LOWS(p, q, i, j, k, l) p.s##i, p.s##j, q.s##i, q.s##j
#define HIGHS(p, q, i, j, k, l) p.s##k, p.s##l, q.s##k, q.s##l
#define EVENS(p, q, i, j, k, l) p.s##i, p.s##k, q.s##i, q.s##k
#define ODDS(p, q, i, j, k, l) p.s##j, p.s##l, q.s##j, q.s##l
    const floatv row0 = ROW(0, 4, 8, c), row1 = ROW(1, 5, 9, d), row2 = ROW(2, 6, a, e),
                 row3 = ROW(3, 7, b, f);
    const floatv rg01 = QUADS(LOWS, row0, row1), rg23 = QUADS(LOWS, row2, row3);
    const floatv b01 = QUADS(HIGHS, row0, row1), b23 = QUADS(HIGHS, row2, row3);
    return (floatv3){QUADS(EVENS, rg01, rg23), QUADS(ODDS, rg01, rg23), QUADS(EVENS, b01, b23)};
#undef ROW
#undef QUADS
#undef LOWS
#undef HIGHS
#undef EVENS
#undef ODDS
#else
#define FETCH(lane) ENTRY(lane)
    const float4 all[] = {EACH_LANE(FETCH)};
#define RED(lane) all[LANE_INDEX(lane)].x
#define GREEN(lane) all[LANE_INDEX(lane)].y
#define BLUE(lane) all[LANE_INDEX(lane)].z
    return (floatv3){(floatv)(EACH_LANE(RED)), (floatv)(EACH_LANE(GREEN)), (floatv)(EACH_LANE(BLUE))};
#undef FETCH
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
