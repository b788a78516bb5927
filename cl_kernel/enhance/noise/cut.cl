// Tells a cut from motion: much of the picture changes, what was light and dark says little of what is, and
// following motion leaves a good part of the change unexplained.
#include "enhance/noise/block.cl"

#define CHANGED_SHARE 0.4f
#define CORRELATION 0.6f
// Block matching finds look-alikes in any picture, so this is low.
#define UNEXPLAINED_SHARE 0.25f

INLINE float cell_mean(Plane plane, int x, int y) {
    float8 sum = 0.0f;
    for (int row = 0; row < 4; ++row) sum += vload8(0, place_in(plane, 8 * x, 4 * y + row));
    return sum_of(sum) / 32;
}

// Compares cells of 8x4 samples, and writes 1 for a cut and else 0. k: the least difference of means that is
// a change, and whether this is a stream's first frame.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void find_cut(PLANE_ARGUMENT(now),
                                                                             PLANE_ARGUMENT(before),
                                                                             PLANE_ARGUMENT(moved),
                                                                             PLANE_ARGUMENT(cut), float2 k) {
    local float8 partial[GROUP_SIZE];
    const int item = get_local_id(0), columns = PLANE(now).width / 8, cells = PLANE(now).height / 4 * columns;
    float8 sums = 0.0f;
    for (int cell = item; cell < cells; cell += GROUP_SIZE) {
        const float a = cell_mean(PLANE(now), cell % columns, cell / columns);
        const float b = cell_mean(PLANE(before), cell % columns, cell / columns);
        const float c = cell_mean(PLANE(moved), cell % columns, cell / columns);
        sums += (float8)(a, b, a * a, b * b, a * b, step(k.x, fabs(a - b)), step(k.x, fabs(a - c)), 0.0f);
    }
    partial[item] = sums;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item > 0) return;

    for (int other = 1; other < GROUP_SIZE; ++other) sums += partial[other];
    const float8 mean = sums / cells;
    const float2 variance = fmax(mean.s23 - mean.s01 * mean.s01, 0.0f) + 0.25f * k.x * k.x;
    const bool unlike = mean.s4 - mean.s0 * mean.s1 < CORRELATION * sqrt(variance.x * variance.y);
    const bool changed = mean.s5 > CHANGED_SHARE && mean.s6 > UNEXPLAINED_SHARE * mean.s5;
    *cut_data = k.y != 0.0f || (changed && unlike) ? 1.0f : 0.0f;
}
