// A tone curve for each part of the picture, in a bilateral grid: Chen, Paris and Durand, "Real-time
// Edge-aware Image Processing with the Bilateral Grid", 2007. The grid is a plane with LEVELS samples across
// for each node, so a run of lanes is within one node.
#include "core/math.cl"
#include "core/sample.cl"
#include "core/stage.cl"

#define LEVELS 32
// Of the small picture, from one node to the next.
#define SAMPLES 8
#define LEAST_LIGHT 0x1p-40f
#define MOST_LIGHT 0x1p40f

// Files of floats hold infinities, and things that are no number.
INLINE floatv finite_light(floatv light) {
    return absv(light) < MOST_LIGHT ? light : light > 0.0f ? (floatv)MOST_LIGHT : (floatv)0.0f;
}

// They also hold noise on both sides of black, and clipping would leave black specks in shadows that are
// about to be raised. So where channels below black take over half of the others' luminance they are
// reflected: faintly, to keep the hue, or wholly if there are no others. k: luminance weights.
INLINE floatv3 usable_light(floatv3 rgb, Here at, Coefficients k) {
    rgb = (floatv3){finite_light(rgb.x), finite_light(rgb.y), finite_light(rgb.z)};
    const floatv3 above = {maxv(rgb.x, 0.0f), maxv(rgb.y, 0.0f), maxv(rgb.z, 0.0f)};
    const floatv3 below = {above.x - rgb.x, above.y - rgb.y, above.z - rgb.z};
    const floatv light = dot3(above, k);
    const floatv share = dot3(below, k) <= 0.5f * light ? (floatv)1.0f
                         : light > 0.0f                 ? (floatv)-0.1f
                                                        : (floatv)-1.0f;
    return (floatv3){above.x - share * below.x, above.y - share * below.y, above.z - share * below.z};
}

// By luminance alone, deep reds and blues would be raised past white. k: luminance weights.
INLINE floatv brightness(floatv3 rgb, Here at, Coefficients k) {
    return maxv(0.5f * (dot3(rgb, k) + maxv(maxv(rgb.x, rgb.y), rgb.z)), LEAST_LIGHT);
}

INLINE floatv in_stops(floatv light, Here at, Coefficients k) {
    return log2v(light);
}

// The share of a node's samples that is at each level. k: the scale and offset from stops to levels.
INLINE floatv count_levels(Source stops, Here at, Coefficients k) {
    const floatv level = to_floatv(at.x & (LEVELS - 1));
    const int left = at.first / LEVELS * SAMPLES - SAMPLES / 2, top = at.y * SAMPLES - SAMPLES / 2;
    floatv sum = 0.0f;
    for (int y = top; y < top + SAMPLES; ++y) {
        const int row = y < 0 ? 0 : y < stops.height ? y : stops.height - 1;
        UNROLL
        for (int dx = 0; dx < SAMPLES; ++dx) {
            const int x = left + dx < 0 ? 0 : left + dx < stops.width ? left + dx : stops.width - 1;
            const float sample = as_float(source_code(stops, x, row));
            sum += maxv(1.0f - absv(clampv(sample * k[0] + k[1], 0.0f, LEVELS - 1.0f) - level), 0.0f);
        }
    }
    return sum * (1.0f / (SAMPLES * SAMPLES));
}

// A binomial blur from node to node.
INLINE floatv spread_counts(Source counts, Here at, Coefficients k) {
    const float weights[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    const int last = counts.width / LEVELS - 1;
    floatv sum = 0.0f;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            const int node = at.first / LEVELS + dx;
            const int x = (node < 0 ? 0 : node < last ? node : last) * LEVELS + at.first % LEVELS;
            sum += weights[dy + 2] * weights[dx + 2] * source_run(counts, x, at.step, at.y + dy);
        }
    }
    return sum;
}

// The stops to add at each level of a node. Row 0 of `rule` is the whole picture's curve. The others weigh
// the counts at the four nearest levels, which push this one away from themselves and so give detail back.
// Levels further off, as across a strong edge, have no say: that is why there is no halo.
INLINE floatv level_gains(Source counts, Source rule, Here at, Coefficients k) {
    const int level = at.first % LEVELS;
    floatv gain = source_run(rule, level, at.step, 0);
    UNROLL
    for (int row = 1; row <= 4; ++row)
        gain += source_run(rule, level, at.step, row) *
                source_run(counts, at.first + row - (row <= 2 ? 3 : 2), at.step, at.y);
    return gain;
}

#if ON_CPU && LANES >= 8
// For lanes whose levels are all among the LANES that start at sample x: each takes its own by a shuffle.
INLINE floatv nearby_gain(Source gains, int x, int top, float down, intv index, floatv up) {
    const floatv curve = mixv(source_site(gains, x, 1, 0, top), source_site(gains, x, 1, 0, top + 1), down);
    return mixv(pick_lanes(curve, index), pick_lanes(curve, index + 1), up);
}
#endif

INLINE floatv gain_at(Source gains, intv x, int top, float down, floatv up) {
    return mixv(mixv(source_at(gains, x, top), source_at(gains, x + 1, top), up),
                mixv(source_at(gains, x, top + 1), source_at(gains, x + 1, top + 1), up), down);
}

// Nodes are 2^shift pixels apart. k: the scale and offset from stops to levels.
INLINE floatv local_gain(floatv light, Source gains, Here at, Coefficients k, int shift) {
    const floatv place = clamp_positive(log2v(light) * k[0] + k[1], 0.0f, LEVELS - 1.001f);
    const intv level = to_intv(place);
    const int mask = (1 << shift) - 1, cells = gains.width / LEVELS - 1;
    const int y = at.y < 0 ? 0 : at.y < at.height ? at.y : at.height - 1, top = y >> shift;
    const floatv up = place - to_floatv(level), across = to_floatv(at.x & mask) * (1.0f / (1 << shift));
    const float down = (y & mask) * (1.0f / (1 << shift));
#if ON_CPU && LANES >= 8
    const int node = at.first >> shift, middle = (level.s0 + level.hi.hi.s1) / 2;
    const int lowest = middle < LANES / 2            ? 0
                       : middle < LEVELS - LANES / 2 ? middle - LANES / 2 + 1
                                                     : LEVELS - LANES;
    const intv index = level - lowest;
    if (USUALLY(node >= 0 && node < cells && node == (at.first + (LANES - 1) * at.step) >> shift &&
                !any_lane(as_uintv(index) >= (uint)LANES - 1)))
        return exp2v(mixv(nearby_gain(gains, node * LEVELS + lowest, top, down, index, up),
                          nearby_gain(gains, (node + 1) * LEVELS + lowest, top, down, index, up), across));
#endif
    const intv x = clamp_index(at.x >> shift, cells) * LEVELS + level;
    return exp2v(mixv(gain_at(gains, x, top, down, up), gain_at(gains, x + LEVELS, top, down, up), across));
}

INLINE floatv3 apply_gain(floatv3 rgb, floatv gain, Here at, Coefficients k) {
    return (floatv3){rgb.x * gain, rgb.y * gain, rgb.z * gain};
}
