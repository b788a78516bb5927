// Reads a plane between its samples. Sample centres are whole numbers, and past an edge the last one repeats.
#include "core/source.cl"

INLINE floatv mixv(floatv from, floatv to, floatv share) {
    return from + (to - from) * share;
}

// A place along one axis, as the sample at or before it and the way on to the next.
typedef struct {
    intv whole;
    floatv fraction;
} Between;

INLINE Between between(floatv place, int size) {
    place = clamp_positive(place, 0.0f, size - 1.0f);
    const intv whole = to_intv(place);
    return (Between){whole, place - to_floatv(whole)};
}

// Catmull-Rom's weights for the four samples around a place.
INLINE floatv4 cubic_weights(floatv t) {
    const floatv u = 1.0f - t, dip = -0.5f * t * u;
    const floatv second = (1.5f * t - 2.5f) * t * t + 1.0f;
    return (floatv4){dip * u, second, 1.0f - dip - second, dip * t};
}

INLINE floatv sample_linear(Source in, floatv x, floatv y) {
    const Between across = between(x, in.width), down = between(y, in.height);
    const intv right = clamp_index(across.whole + 1, in.width),
               below = clamp_index(down.whole + 1, in.height);
    return mixv(
        mixv(source_at(in, across.whole, down.whole), source_at(in, right, down.whole), across.fraction),
        mixv(source_at(in, across.whole, below), source_at(in, right, below), across.fraction),
        down.fraction);
}

INLINE floatv sample_cubic(Source in, floatv x, floatv y) {
    const Between across = between(x, in.width), down = between(y, in.height);
    const floatv4 wx = cubic_weights(across.fraction), wy = cubic_weights(down.fraction);
#define AT(dx, dy) \
    source_at(in, clamp_index(across.whole + dx, in.width), clamp_index(down.whole + dy, in.height))
#define ROW(dy) (AT(-1, dy) * wx.x + AT(0, dy) * wx.y + AT(1, dy) * wx.z + AT(2, dy) * wx.w)
    return ROW(-1) * wy.x + ROW(0) * wy.y + ROW(1) * wy.z + ROW(2) * wy.w;
#undef ROW
#undef AT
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
