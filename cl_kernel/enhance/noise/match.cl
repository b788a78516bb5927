// Finds where each block was in the previous frame: in whole pixels from coarse to fine, and then in
// fractions.
#include "enhance/noise/interpolate.cl"

// What is compared: `span` by `span` blocks, from `corner` in `now`.
typedef struct {
    Plane now, before;
    int2 corner;
    int span;
} Area;

#define FOR_EACH_BLOCK(area)                                                     \
    for (int y = (area).corner.y; y < (area).corner.y + 8 * (area).span; y += 8) \
        for (int x = (area).corner.x; x < (area).corner.x + 8 * (area).span; x += 8)

INLINE float area_mismatch(Area area, int2 motion) {
    float8 sum = 0.0f;
    FOR_EACH_BLOCK(area) {
        float8 a[8], b[8];
        load_block(a, area.now, x, y);
        load_block(b, area.before, x + motion.x, y + motion.y);
        FOR_BLOCK_ROWS sum += (a[row] - b[row]) * (a[row] - b[row]);
    }
    return sum_of(sum);
}

INLINE bool same(int2 a, int2 b) {
    return a.x == b.x && a.y == b.y;
}

// One step of Lucas and Kanade's method from `motion`, with the gradients at `whole`; in z, how much it
// should lower the mismatch; and in w, the gradients' energy. Half of the matrix is from one-sided
// differences, without which fine detail would make it overshoot.
INLINE float4 gradient_step(Area area, int2 whole, float2 motion, float damping) {
    float8 xx = 0.0f, yy = 0.0f, xy = 0.0f, xt = 0.0f, yt = 0.0f;
    FOR_EACH_BLOCK(area) {
        float8 moved[8];
        interpolate_block(moved, area.before, (float2)(x, y) + motion);
        const int2 at = (int2)(x, y) + whole;
        float8 above = load_row(area.before, at.x, at.y - 1), own = load_row(area.before, at.x, at.y);
        FOR_BLOCK_ROWS {
            const float8 below = load_row(area.before, at.x, at.y + row + 1);
            const float8 right = load_row(area.before, at.x + 1, at.y + row);
            const float8 across = 0.5f * (right - load_row(area.before, at.x - 1, at.y + row));
            const float8 down = 0.5f * (below - above), error = load_row(area.now, x, y + row) - moved[row];
            xx += 0.5f * (across * across + (right - own) * (right - own));
            yy += 0.5f * (down * down + (below - own) * (below - own));
            xy += across * down;
            xt += across * error, yt += down * error;
            above = own, own = below;
        }
    }
    const float2 diagonal = (float2)(sum_of(xx), sum_of(yy)) + damping,
                 pull = (float2)(sum_of(xt), sum_of(yt));
    const float cross = sum_of(xy), determinant = diagonal.x * diagonal.y - cross * cross;
    const float2 step =
        determinant > 0.0f ? (diagonal.yx * pull - cross * pull.yx) / determinant : (float2)0.0f;
    return (float4)(clamp(step, -0.75f, 0.75f), step.x * pull.x + step.y * pull.y,
                    0.5f * (diagonal.x + diagonal.y));
}

// The motion to a fraction of a pixel, and in z its precision: one over its variance.
INLINE float3 refine_motion(Area area, int2 whole, float noise) {
    float3 found = (float3)(convert_float2(whole), 0.0f);
    for (int round = 0; round < 4; ++round) {
        const float4 step = gradient_step(area, whole, found.xy, 4.0f * noise);
        if (isnan(step.z)) break;
        found = (float3)(found.xy + step.xy, fmin(step.w / noise, 1e12f));
        if (step.z < noise) break;
    }
    return found;
}

// The search starts from rest and from the four nearest vectors of the level above. k: the noise's variance
// at this level, and whether it is the top level, and the finest.
kernel void match_blocks(PLANE_ARGUMENT(now), PLANE_ARGUMENT(before), PLANE_ARGUMENT(above_x),
                         PLANE_ARGUMENT(above_y), PLANE_ARGUMENT(out_x), PLANE_ARGUMENT(out_y),
                         PLANE_ARGUMENT(precision), float4 k) {
    const int2 block = (int2)(get_global_id(0), get_global_id(1));
    if (block.x >= PLANE(out_x).width || block.y >= PLANE(out_x).height) return;
    const bool top = k.y != 0.0f, finest = k.z != 0.0f;
    // The finest level has the most noise, so it looks a little beyond the block.
    const int span = finest ? 2 : 1;
    const Area area = {PLANE(now), PLANE(before), 8 * block - 4 * (span - 1), span};
    // A move has to gain more than noise would by chance, which is more where both frames have noise.
    const float toll = (finest ? 10.0f : 30.0f) * k.x, bias_to_rest = finest ? toll : 0.0f;

    int2 best = 0;
    float least = area_mismatch(area, best) - bias_to_rest;
    for (int corner = 0; corner < 4 && !top; ++corner) {
        const int x = (block.x + (corner & 1) * (block.x & 1 ? 2 : -2)) / 2;
        const int y = (block.y + (corner >> 1) * (block.y & 1 ? 2 : -2)) / 2;
        const int2 motion =
            2 * (int2)((int)block_sample(PLANE(above_x), x, y), (int)block_sample(PLANE(above_y), x, y));
        if (same(motion, best) || same(motion, 0)) continue;
        const float cost = area_mismatch(area, motion);
        if (cost < least) least = cost, best = motion;
    }
    if (same(best, 0)) least += bias_to_rest;

    for (int round = 0, reach = top ? 4 : 1; round < 2; ++round, reach = 1) {
        const int2 centre = best;
        least -= toll;
        for (int dy = -reach; dy <= reach; ++dy) {
            for (int dx = -reach; dx <= reach; ++dx) {
                if (dx == 0 && dy == 0) continue;
                const float cost = area_mismatch(area, centre + (int2)(dx, dy));
                if (cost < least) least = cost, best = centre + (int2)(dx, dy);
            }
        }
        if (same(best, centre)) break;
    }
    const float3 found = finest ? refine_motion(area, best, k.x) : (float3)(convert_float2(best), 0.0f);
    *place_in(PLANE(out_x), block.x, block.y) = found.x;
    *place_in(PLANE(out_y), block.x, block.y) = found.y;
    *place_in(PLANE(precision), block.x, block.y) = found.z;
}
