// A work-group's walk over its tile, and the planes that it keeps in local memory. Positions and sizes count
// 2x2 blocks unless they say otherwise.
#include "core/words.cl"

// A group of one, as on a CPU, has nobody to wait for.
#if GROUP_SIZE == 1
#define WORK_ITEM 0
#define GROUP_BARRIER()
#else
#define WORK_ITEM ((int)get_local_id(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// Runs the statement after it for each run of LANES blocks that starts inside the frame, in the tile and a
// margin around it. (tx, ty) is the run's place in the tile. It uses the kernel's `origin` and `blocks`.
#define RUNS_ACROSS(margin_x) ((TILE_WIDTH + 2 * margin_x) / LANES)
#define FOR_EACH_RUN(margin_x, margin_y)                                                                  \
    for (uint run = WORK_ITEM; run < RUNS_ACROSS(margin_x) * (TILE_HEIGHT + 2 * margin_y);                \
         run += GROUP_SIZE)                                                                               \
        for (int tx = run % RUNS_ACROSS(margin_x) * LANES - margin_x,                                     \
                 ty = run / RUNS_ACROSS(margin_x) - margin_y,                                             \
                 once = (uint)(origin.x + tx) < (uint)blocks.x && (uint)(origin.y + ty) < (uint)blocks.y; \
             once; once = 0)

// Gives the sites of a run that lie past an odd edge of the frame the values of those before them.
INLINE void repeat_edges(floatv* block, int sites_x, int sites_y, int bx, int by, int2 whole_blocks) {
    const intv whole = bx + LANE_NUMBERS < whole_blocks.x;
    if (sites_x == 2) block[1] = whole ? block[1] : block[0];
    if (sites_x == 2 && sites_y == 2) block[3] = whole ? block[3] : block[2];
    if (sites_y == 1 || by < whole_blocks.y) return;
    block[sites_x] = block[0];
    block[2 * sites_x - 1] = block[sites_x - 1];
}

#if ON_CPU
typedef floatv __attribute__((aligned(4))) tile_floatv;
#else
typedef floatv ALIGNED(4 * LANES) tile_floatv;
#endif

// Each site of a plane has its own rectangle of floats, so that a run is contiguous.
typedef struct {
    local float* data;  // Block (0, 0) of the first site.
    int pitch, site_pitch;
    int sites_x, sites_y;
} Tile;

#define TILE_RUN(tile, site, x, y) \
    (*(local tile_floatv*)((tile).data + (site) * (tile).site_pitch + (y) * (tile).pitch + (x)))

// (x, y) counts samples from the tile's corner.
INLINE local float* tile_sample(Tile tile, int x, int y) {
    const int shift_x = tile.sites_x - 1, shift_y = tile.sites_y - 1;
    const int site = (y & shift_y) * tile.sites_x + (x & shift_x);
    return tile.data + site * tile.site_pitch + (y >> shift_y) * tile.pitch + (x >> shift_x);
}

// Copies its reflection to each sample from `low` up to `high`; all four count the plane's samples.
RARE void reflect_area(Tile tile, int2 corner, int2 size, int2 low, int2 high, int work_item) {
    const int width = max(high.x - low.x, 0), count = width * max(high.y - low.y, 0);
    for (int index = work_item; index < count; index += GROUP_SIZE) {
        const int x = low.x + index % width, y = low.y + index / width;
        *tile_sample(tile, x - corner.x, y - corner.y) =
            *tile_sample(tile, mirror_near(x, size.x) - corner.x, mirror_near(y, size.y) - corner.y);
    }
}

// Fills the samples up to `radius` past the plane's edges, as far as they lie within `halo` blocks of the
// tile. A reflection is never further from the tile than the radius, so it is always there to copy.
INLINE void reflect_edges(Tile tile, int2 origin, int2 halo, int2 radius, int2 size) {
    const int2 sites = (int2)(tile.sites_x, tile.sites_y), corner = origin * sites;
    const int2 low = max((origin - halo) * sites, -radius);
    const int2 high = min((origin + (int2)(TILE_WIDTH, TILE_HEIGHT) + halo) * sites, size + radius);
    if (low.x >= 0 && low.y >= 0 && high.x <= size.x && high.y <= size.y) return;
    const int top = max(low.y, 0), bottom = min(high.y, size.y);
    for (int side = 0; side < 4; ++side) {
        const int2 from = (int2)(side == 3 ? size.x : low.x, side == 0 ? low.y : side == 1 ? size.y : top);
        const int2 to = (int2)(side == 2 ? 0 : high.x, side == 0 ? 0 : side == 1 ? high.y : bottom);
        reflect_area(tile, corner, size, from, to, WORK_ITEM);
    }
}
