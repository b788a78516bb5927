// How a group of one, as on a CPU, makes its tile. It goes down a row of blocks at a time, and each phase
// runs as many rows ahead of the last as its halo is high. So a plane in local memory is a ring of a few
// rows, which stays in cache, and a tile can be as tall as suits the picture. The macros use the kernel's
// `tickets`, `groups`, `strip_height` and `blocks`.
#include "core/tile.cl"

// Groups draw tickets for tiles until none is left, since a runtime deals groups out in large lots, and a
// core that is slow or wakes late then holds the others up. The last to draw leaves the count at zero.
INLINE int draw_tile(volatile global int* tickets, int groups, int2 blocks, int height, int2* origin) {
    const int across = (blocks.x - 1) / TILE_WIDTH + 1, count = across * ((blocks.y - 1) / height + 1);
    const int ticket = atomic_inc(tickets);
    if (ticket == count + groups - 1) atomic_xchg(tickets, 0);
    *origin = (int2)(ticket % across * TILE_WIDTH, ticket / across * height);
    return ticket < count;
}

#define FOR_EACH_ROW(widest_halo)                                                 \
    for (int2 origin; draw_tile(tickets, groups, blocks, strip_height, &origin);) \
        for (int row = origin.y - 2 * widest_halo; row < origin.y + strip_height; ++row)

// Runs the statement after it if a phase has work at this `row`, which is then in row `by`.
#define IF_ROW_IS_DUE(halo) \
    for (int by = row + halo, once = by >= max(origin.y - halo, 0) && by < blocks.y; once; once = 0)

#define FOR_EACH_RUN_IN_ROW(margin) \
    for (int tx = -min(margin, origin.x); tx < min(TILE_WIDTH + margin, blocks.x - origin.x); tx += LANES)

// The row of a ring that holds row `y` of a plane's samples, or its reflection, which has the same site.
INLINE int ring_row(int y, int sites_y, int2 size, int ring_rows) {
    return (uint)(mirror_near(y, size.y) >> (sites_y - 1)) % ring_rows;
}

// As reflect_edges, for the two ends of one row of a ring.
INLINE void reflect_ends(Tile tile, int row, int origin, int halo, int radius, int2 size) {
    const int corner = origin * tile.sites_x, low = max(corner - halo * tile.sites_x, -radius);
    const int high = min(corner + (TILE_WIDTH + halo) * tile.sites_x, size.x + radius);
    NO_UNROLL
    for (int x = low < 0 ? low : size.x; x < high; x = x == -1 ? size.x : x + 1)
        for (int y = row * tile.sites_y; y < (row + 1) * tile.sites_y; ++y)
            *tile_sample(tile, x - corner, y) = *tile_sample(tile, mirror_near(x, size.x) - corner, y);
}
