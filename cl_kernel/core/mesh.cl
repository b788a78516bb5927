// A smooth map, worked out at every eighth pixel and interpolated between. Each cell of the mesh is checked,
// and where interpolation will not do (at the picture's edge, a seam or a sharp bend) the map itself is used.
#include "core/sample.cl"
#include "core/stage.cl"

// Node 1 is at pixel -1, so that every cell in use has neighbours. The host has the same numbers.
#define MESH_STEP 8.0f
#define MESH_START -9.0f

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

// A node's place, and the kind of the cell to its right and below.
INLINE floatv3 mesh_cell(Window4 nodes, Here at, Coefficients k) {
    floatv least = MAXFLOAT, most = 0.0f;
    UNROLL
    for (int i = 0; i < 16; ++i) {
        const floatv4 node = TAP(nodes, i % 4 - 1, i / 4 - 1);
        least = minv(maxv(node.z, node.w), least);
        most = maxv(maxv(node.z, node.w), most);
    }
    const intv plain = least > 0.0f && most <= NARROW_FOOTPRINT && bend_at(nodes, 0, 0) < GREATEST_BEND &&
                       bend_at(nodes, 1, 0) < GREATEST_BEND && bend_at(nodes, 0, 1) < GREATEST_BEND &&
                       bend_at(nodes, 1, 1) < GREATEST_BEND;
    return (floatv3){TAP(nodes, 0, 0).x, TAP(nodes, 0, 0).y,
                     plain         ? (floatv)CELL_PLAIN
                     : most > 0.0f ? (floatv)CELL_ROUGH
                                   : (floatv)CELL_EMPTY};
}

// Node `column + ahead` of a row. The lanes' columns start at `left`, and the mesh is wide enough for a run
// there.
INLINE floatv mesh_nodes(Source mesh, int left, intv column, int ahead, int row) {
#if ON_CPU && LANES > 1
    return pick_lanes(source_site(mesh, left + ahead, 1, 0, row), column - left);
#else
    return source_at(mesh, column + ahead, row);
#endif
}

INLINE floatv mesh_between(Source mesh, int left, intv column, floatv across, int row, float down) {
#define COLUMN(ahead) \
    mixv(mesh_nodes(mesh, left, column, ahead, row), mesh_nodes(mesh, left, column, ahead, row + 1), down)
    return mixv(COLUMN(0), COLUMN(1), across);
#undef COLUMN
}

// x, y, whether there is a picture, and whether the cell is rough. The constants are the output's
// subsampling, and whether its samples lie half a pixel on.
INLINE floatv4 mesh_place(Source xs, Source ys, Source cells, Here at, Coefficients k, int shift_x,
                          int shift_y, int half_x, int half_y) {
    const int first = (at.first << shift_x) - (int)MESH_START, y = (at.y << shift_y) - (int)MESH_START;
    const intv x = first + (at.step << shift_x) * LANE_NUMBERS, column = x >> 3;
    const floatv across = to_floatv(x & 7) * (1.0f / MESH_STEP) + half_x * (0.5f / MESH_STEP);
    const float down = (y & 7) * (1.0f / MESH_STEP) + half_y * (0.5f / MESH_STEP);
    const floatv cell = mesh_nodes(cells, first >> 3, column, 0, y >> 3);
    return (floatv4){mesh_between(xs, first >> 3, column, across, y >> 3, down),
                     mesh_between(ys, first >> 3, column, across, y >> 3, down), cell, minv(cell, 0.0f)};
}

// From no widening at NARROW_FOOTPRINT to all of it a quarter of a pixel later.
INLINE floatv eased_footprint(floatv footprint) {
    return minv(maxv(3.0f * (footprint - NARROW_FOOTPRINT) + 1.0f, 1.0f), footprint);
}

INLINE floatv4 mesh_or_map(floatv4 meshed, floatv4 mapped, Here at, Coefficients k) {
    const intv rough = meshed.w != 0.0f;
    if (USUALLY(!any_lane(rough))) return (floatv4){meshed.x, meshed.y, meshed.z, meshed.z};
    return (floatv4){rough ? mapped.x : meshed.x, rough ? mapped.y : meshed.y,
                     rough ? eased_footprint(mapped.z) : meshed.z,
                     rough ? eased_footprint(mapped.w) : meshed.z};
}
