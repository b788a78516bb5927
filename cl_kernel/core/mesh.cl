// A smooth map, worked out at every eighth pixel and interpolated between. Each cell of the mesh is checked,
// and where interpolation will not do (at the picture's edge, a seam or a sharp bend) the map itself is used.
#include "core/sample.cl"
#include "core/stage.cl"

// Node 1 is at pixel 0, so that every cell in use has neighbours. A cell is four 2x2 blocks each way.
#define CELL_EMPTY 0.0f
#define CELL_PLAIN 1.0f
#define CELL_ROUGH -1.0f

// Interpolation is out by an eighth of the second differences. This keeps that under 0.03 of a pixel.
#define GREATEST_BEND 0.24f
// Lenses shrink parts of a picture a little. That hardly aliases, and a wider filter would cost four times as
// much.
#define NARROW_FOOTPRINT 1.5f

INLINE floatv bend_at(Window4 nodes, int x, int y) {
#define SECOND(axis, dx, dy) \
    absv(TAP(nodes, x - dx, y - dy).axis + TAP(nodes, x + dx, y + dy).axis - 2.0f * TAP(nodes, x, y).axis)
    return maxv(SECOND(x, 1, 0) + SECOND(x, 0, 1), SECOND(y, 1, 0) + SECOND(y, 0, 1));
#undef SECOND
}

// A node's place, and the kind of the cell to its right and below. k: the least and greatest x, then y, at
// which the input can be read with no checks. Places are held within them, so any cell is safe to sample.
INLINE floatv3 mesh_cell(Window4 nodes, Here at, Coefficients k) {
    floatv least = MAXFLOAT, most = 0.0f;
    UNROLL
    for (int i = 0; i < 16; ++i) {
        const floatv4 node = TAP(nodes, i % 4 - 1, i / 4 - 1);
        least = minv(maxv(node.z, node.w), least);
        most = maxv(maxv(node.z, node.w), most);
    }
    intv plain = least > 0.0f && most <= NARROW_FOOTPRINT;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const floatv4 node = TAP(nodes, i % 2, i / 2);
        plain = plain && bend_at(nodes, i % 2, i / 2) < GREATEST_BEND && node.x >= k[0] && node.x <= k[1] &&
                node.y >= k[2] && node.y <= k[3];
    }
    return (floatv3){clampv(TAP(nodes, 0, 0).x, k[0], k[1]), clampv(TAP(nodes, 0, 0).y, k[2], k[3]),
                     plain         ? (floatv)CELL_PLAIN
                     : most > 0.0f ? (floatv)CELL_ROUGH
                                   : (floatv)CELL_EMPTY};
}

// The run's first block, and its row of blocks. The mask only tells the compiler that runs are aligned.
INLINE int2 block_of(Here at, int shift_x, int shift_y) {
    return (int2)(at.first >> (1 - shift_x) & -LANES, at.y >> (1 - shift_y));
}

// A corner of each lane's cell.
INLINE floatv mesh_corner(Source mesh, int2 block, int right, int below) {
    const int column = (block.x >> 2) + 1 + right, row = (block.y >> 2) + 1 + below;
    global const float* nodes = (global const float*)source_row(mesh, row) + column;
#define ONE(lane) nodes[LANE_INDEX(lane) / 4]
    return (floatv)(EACH_LANE(ONE));
#undef ONE
}

// For each block: whether its cell is plain, and whether it is rough.
INLINE floatv2 mesh_kind(Source cells, Here at, Coefficients k) {
    const floatv cell = mesh_corner(cells, block_of(at, 1, 1), 0, 0);
    return (floatv2){maxv(cell, 0.0f), minv(cell, 0.0f)};
}

INLINE floatv mesh_between(Source mesh, int2 block, floatv across, float down) {
    return mixv(mixv(mesh_corner(mesh, block, 0, 0), mesh_corner(mesh, block, 0, 1), down),
                mixv(mesh_corner(mesh, block, 1, 0), mesh_corner(mesh, block, 1, 1), down), across);
}

// Places in a plane's own samples. The constants are its subsampling, and whether its samples lie half a
// pixel on; first the output's, then the input's.
INLINE floatv2 mesh_place(Source xs, Source ys, Here at, Coefficients k, int shift_x, int shift_y, int half_x,
                          int half_y, int in_shift_x, int in_shift_y, int in_half_x, int in_half_y) {
    const int2 block = block_of(at, shift_x, shift_y);
    const floatv across = to_floatv((block.x + LANE_NUMBERS) & 3) * 0.25f + (2 * at.site_x + half_x) / 16.0f;
    const float down = (block.y & 3) * 0.25f + (2 * at.site_y + half_y) / 16.0f;
    const floatv x = mesh_between(xs, block, across, down), y = mesh_between(ys, block, across, down);
    return (floatv2){in_shift_x ? x * 0.5f - in_half_x * 0.25f : x,
                     in_shift_y ? y * 0.5f - in_half_y * 0.25f : y};
}

// Planes that are sampled side by side come to share their weights and loads, as there is no branch between
// them.
INLINE floatv mesh_sample(Source in, floatv2 place, floatv plain, Here at, Coefficients k, int cubic) {
    // A path that crosses rows defeats a CPU's own prefetcher.
    if (at.site_x == 0) source_prefetch(in, LANE(to_intv(place.x), 0), LANE(to_intv(place.y), 0) + 6);
    return plain != 0.0f ? interpolate(in, place.x, place.y, cubic) : (floatv)0.0f;
}

// From no widening at NARROW_FOOTPRINT to all of it a quarter of a pixel later.
INLINE floatv4 ease_footprint(floatv4 place, Here at, Coefficients k) {
#define EASED(footprint) minv(maxv(3.0f * (footprint - NARROW_FOOTPRINT) + 1.0f, 1.0f), footprint)
    return (floatv4){place.x, place.y, EASED(place.z), EASED(place.w)};
#undef EASED
}

INLINE floatv mesh_or_exact(floatv meshed, floatv exact, floatv rough, Here at, Coefficients k) {
    if (USUALLY(!any_lane(rough != 0.0f))) return meshed;
    return rough != 0.0f ? exact : meshed;
}
