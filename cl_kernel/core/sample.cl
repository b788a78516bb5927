// Reads a plane between its samples. Sample centres are whole numbers, and past an edge the last one repeats.
#include "core/source.cl"

INLINE floatv mixv(floatv from, floatv to, floatv share) {
    return from + (to - from) * share;
}

// Catmull-Rom's weights for the four samples around a place.
INLINE void cubic_weights(floatv t, floatv* weights) {
    const floatv u = 1.0f - t, dip = -0.5f * t * u, second = (1.5f * t - 2.5f) * t * t + 1.0f;
    weights[0] = dip * u;
    weights[1] = second;
    weights[2] = 1.0f - dip - second;
    weights[3] = dip * t;
}

// Where each lane's first tap is. A CPU reads whole words, which neighbouring taps and interleaved channels
// share, so it needs SPARE more samples in the row.
#define SPARE (ON_CPU ? 3 : 0)

INLINE uintv tap_origin(Source in, intv x, intv y) {
    return as_uintv(y) * (uint)in.pitch + as_uintv(x) * (uint)(in.step * in.size);
}

// The code `dx` across and `dy` down from each origin, as a number.
INLINE floatv tap_number(Source in, uintv origin, int dx, int dy) {
    const int byte = (in.offset + dx * in.step) * in.size, size = ON_CPU ? 4 : in.size;
    global const uchar* first = source_row(in, dy) + byte / size * size;
#define ONE(lane) load_word(first + LANE(origin, lane), size)
    const uintv word = (uintv)(EACH_LANE(ONE));
#undef ONE
    return source_number(in, word >> (byte % size * 8) & 0xffffffffu >> (32 - 8 * in.size));
}

INLINE floatv four_taps(Source in, uintv origin, int dy, const floatv* weights) {
    return tap_number(in, origin, 0, dy) * weights[0] + tap_number(in, origin, 1, dy) * weights[1] +
           tap_number(in, origin, 2, dy) * weights[2] + tap_number(in, origin, 3, dy) * weights[3];
}

// Whether the taps from `before` a place to `after` it are all inside the plane.
INLINE intv is_well_inside(Source in, floatv x, floatv y, int before, int after) {
    return x >= (float)before && x < (float)(in.width - after - SPARE) && y >= (float)before &&
           y < (float)(in.height - after);
}

// For places that are well inside.
INLINE floatv interpolate(Source in, floatv x, floatv y, int cubic) {
    const intv left = to_intv(x), top = to_intv(y);
    const floatv across = x - to_floatv(left), down = y - to_floatv(top);
    const uintv origin = tap_origin(in, left - cubic, top - cubic);
    if (!cubic)
        return source_scaled(
            in, mixv(mixv(tap_number(in, origin, 0, 0), tap_number(in, origin, 1, 0), across),
                     mixv(tap_number(in, origin, 0, 1), tap_number(in, origin, 1, 1), across), down));
    floatv wx[4], wy[4], sum = 0.0f;
    cubic_weights(across, wx);
    cubic_weights(down, wy);
    UNROLL
    for (int dy = 0; dy < 4; ++dy) sum += wy[dy] * four_taps(in, origin, dy, wx);
    return source_scaled(in, sum);
}

// Catmull-Rom, or a triangle.
INLINE floatv filter_weight(floatv distance, int cubic) {
    const floatv d = minv(absv(distance), cubic ? 2.0f : 1.0f);
    if (!cubic) return 1.0f - d;
    return d < 1.0f ? (1.5f * d - 2.5f) * d * d + 1.0f : ((-0.5f * d + 2.5f) * d - 4.0f) * d + 2.0f;
}

RARE floatv interpolate_clamped(Source in, floatv x, floatv y, int cubic) {
    x = clampv(x, 0.0f, in.width - 1.0f);
    y = clampv(y, 0.0f, in.height - 1.0f);
    const intv left = to_intv(x), top = to_intv(y);
    floatv sum = 0.0f;
    for (int dy = -cubic; dy <= 1 + cubic; ++dy)
        for (int dx = -cubic; dx <= 1 + cubic; ++dx)
            sum += filter_weight(to_floatv(left + dx) - x, cubic) *
                   filter_weight(to_floatv(top + dy) - y, cubic) *
                   source_at(in, clamp_index(left + dx, in.width), clamp_index(top + dy, in.height));
    return sum;
}

// One to four planes of one size, at the same places. That costs much less than taking them one by one.
INLINE floatv4 sample_planes(const Source* in, int count, floatv x, floatv y, int cubic) {
    floatv out[4] = {0};
    if (USUALLY(!in->packed_bits && all_lanes(is_well_inside(in[0], x, y, cubic, 1 + cubic)))) {
        UNROLL
        for (int plane = 0; plane < count; ++plane) out[plane] = interpolate(in[plane], x, y, cubic);
    } else {
        UNROLL
        for (int plane = 0; plane < count; ++plane) out[plane] = interpolate_clamped(in[plane], x, y, cubic);
    }
    return (floatv4){out[0], out[1], out[2], out[3]};
}

INLINE floatv sample_linear(Source in, floatv x, floatv y) {
    return sample_planes(&in, 1, x, y, 0).x;
}

// As sample_linear along one row, at places first, first + step, ... with a step from 0 to 1. A CPU takes all
// that the lanes need in four loads.
INLINE floatv sample_row(Source in, float first, float step, float y) {
    const floatv x = first + step * to_floatv(LANE_NUMBERS);
#if ON_CPU && LANES > 1
    const int left = (int)first;
    if (USUALLY(first >= 0.0f && left + LANES < in.width)) {
        y = y < 0.0f ? 0.0f : y < in.height - 1 ? y : in.height - 1;
        const int top = (int)y, bottom = min(top + 1, in.height - 1);
        const floatv before =
            mixv(source_site(in, left, 1, 0, top), source_site(in, left, 1, 0, bottom), y - top);
        const floatv after =
            mixv(source_site(in, left + 1, 1, 0, top), source_site(in, left + 1, 1, 0, bottom), y - top);
        const intv whole = to_intv(x), index = clamp_index(whole - left, LANES);
        return mixv(pick_lanes(before, index), pick_lanes(after, index), x - to_floatv(whole));
    }
#endif
    return sample_linear(in, x, y);
}
