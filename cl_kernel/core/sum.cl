// Sums of planes. They are kept in integers, so they do not depend on lanes, tiles or the order of work.
#include "core/tile.cl"

// A sample's share, in units of 2^-16, or zero if it is not `inside` the plane.
INLINE intv summand(floatv value, intv inside) {
    const intv units = to_intv(clampv(value, -1.0f, 1.0f) * 65536.0f + 65536.5f) - 65536;
    return inside ? units : (intv)0;
}

// Writes the group's total to column `index` of its own row of `sums`. The host adds the rows up.
INLINE void store_sum(global long* sums, int index, int count, intv partial, local long* scratch) {
    long total = 0;
#define ONE(lane) total += LANE(partial, lane)
    EACH_LANE(ONE);
#undef ONE
    scratch[WORK_ITEM] = total;
    for (int apart = 1; apart < GROUP_SIZE; apart *= 2) {
        GROUP_BARRIER();
        if (WORK_ITEM % (2 * apart) == 0 && WORK_ITEM + apart < GROUP_SIZE)
            scratch[WORK_ITEM] += scratch[WORK_ITEM + apart];
    }
    if (WORK_ITEM == 0)
        sums[(get_group_id(1) * get_num_groups(0) + get_group_id(0)) * count + index] = scratch[0];
    GROUP_BARRIER();
}
