// The mesh: all that the panorama's pixels need of each camera, at coarse nodes. The cameras' meshes lie one
// below another. k: the rows of one, and the angles between columns and between rows.
#include "stitch/ribbon.cl"

// Within this angle of a seam, both cameras show.
#define FEATHER DEGREES(0.7f)

typedef struct {
    int camera, row;
    floatv3 direction;
} MeshNode;

INLINE MeshNode mesh_node(global const Layout* layout, Here at, Coefficients k) {
    const int rows = k[0], row = at.y % rows;
    const floatv2 round = sincosv(to_floatv(at.x) * k[1] - M_PI_F), down = sincosv(row * k[2] - M_PI_2_F);
    float turn[9];
    UNROLL
    for (int i = 0; i < 9; ++i) turn[i] = layout->turn[i];
    return (MeshNode){min(at.y / rows, (int)layout->camera_count - 1), row,
                      turned((floatv3){down.y * round.x, down.x, down.y * round.y}, turn)};
}

// x, y, the gain, and the camera's claim to the node. A claim falls with the distance to a seam, stays just
// above zero past it in case the camera there sees nothing, and is below zero outside the picture.
INLINE floatv4 mesh_places(Source table, Here at, Coefficients k) {
    const MeshNode node = mesh_node(LAYOUT(table), at, k);
    global const float* geometry = LAYOUT(table)->views[node.camera].geometry;
    const floatv forward =
        node.direction.x * geometry[6] + node.direction.y * geometry[7] + node.direction.z * geometry[8];
    if (!any_lane(forward >= LAYOUT(table)->views[node.camera].least_forward))
        return (floatv4){0.0f, 0.0f, 0.0f, -1.0f};
    const CameraPlace place = camera_place(LAYOUT(table), node.camera, node.direction);
    const floatv claim = maxv(place.owned + DEGREES(3.5f), DEGREES(0.6f) + 0.001f * place.owned);
    return (floatv4){place.x, place.y, place.gain, clampv(4.0f * place.inside, -1.0f, claim)};
}

// The camera's weight, before it is clipped to 0..1. So the feather is as fine as the pixels.
INLINE floatv mesh_weight(Source claims, Here at, Coefficients k) {
    const int rows = k[0];
    const floatv own = source_run(claims, at.first, at.step, at.y);
    floatv rival = -1.0f;
    for (int row = at.y % rows; row < claims.height; row += rows)
        if (row != at.y) rival = maxv(rival, source_run(claims, at.first, at.step, row));
    // Two neighbours' weights add up to one between the nodes too. With no rival, it ends at the picture's
    // edge.
    const floatv weight = 0.5f + (own - rival) * (0.25f / FEATHER);
    return rival > 0.0f ? weight : minv(weight, own * (4.0f / FEATHER));
}

// What blending in bands adds to the camera's Y, U and V, from each seam's part of the ribbon.
INLINE floatv3 mesh_offsets(floatv weight, Source first_y, Source second_y, Source first_u, Source second_u,
                            Source first_v, Source second_v, Source table, Here at, Coefficients k) {
    floatv3 sum = {0.0f, 0.0f, 0.0f};
    if (!any_lane(weight > -2.0f)) return sum;
    global const Layout* layout = LAYOUT(table);
    const MeshNode node = mesh_node(layout, at, k);
    for (int index = 0; index < layout->seam_count; ++index) {
        global const Seam* seam = seam_of(layout, index);
        const float side = side_of(seam, node.camera);
        if (side == 0.0f || !any_lane(absv(dot_with(node.direction, axis_of(seam, 2))) < 0.6f)) continue;
        const SeamPlace place = seam_place(seam, node.direction);
        const floatv share = place.presence * fade(absv(place.beyond) - DEGREES(6.0f), DEGREES(15.0f));
        if (!any_lane(share > 0.0f)) continue;
        const floatv x = place.along * (1.0f / RIBBON_STEP) + middle_column(seam);
        const floatv y = place.beyond * (1.0f / RIBBON_STEP) + RIBBON_MIDDLE;
        // The planes are all floats of one size, so only their data differ.
        Source planes[] = {first_y, first_u, first_v};
        if (side < 0.0f) {
            planes[0].data = second_y.data;
            planes[1].data = second_u.data;
            planes[2].data = second_v.data;
        }
        const floatv4 offsets = sample_planes(planes, 3, x, clampv(y, 0.0f, RIBBON_ROWS - 1.001f), 0);
        sum = plus(sum, (floatv3){offsets.x, offsets.y, offsets.z}, share);
    }
    return sum;
}
