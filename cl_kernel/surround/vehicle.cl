// The vehicle, which no camera sees: a picture of its top, on a block that casts a shadow. Places are in the
// rig's axes and in metres, with x and z measured from the vehicle's centre.
#include "core/math.cl"
#include "geometry/table.cl"

// modules/surround/scene.cpp has the same height and width.
#define BODY_HEIGHT 0.7f
#define SHADOW_WIDTH 0.3f
#define SILL_HEIGHT 0.2f
// The block is a little smaller than its top, so that it stays under a picture with a rounder outline.
#define INSET 0.12f

typedef struct {
    floatv3 from, way;
} Sight;

INLINE floatv3 along(Sight sight, floatv t) {
    return (floatv3){sight.from.x + t * sight.way.x, sight.from.y + t * sight.way.y,
                     sight.from.z + t * sight.way.z};
}

// How far along a sight it comes down to a height. Very far if it never does.
INLINE floatv down_to(Sight sight, float height) {
    return (-height - sight.from.y) / maxv(sight.way.y, 1e-3f);
}

INLINE floatv length2(floatv x, floatv y) {
    return native_sqrt(x * x + y * y + 1e-12f);
}

INLINE floatv3 over(floatv3 under, floatv3 color, floatv alpha) {
    return (floatv3){mixv(under.x, color.x, alpha), mixv(under.y, color.y, alpha),
                     mixv(under.z, color.z, alpha)};
}

// Here and below, k: half the vehicle's width and length, and the radius of its corners; the picture's
// columns and rows; and the colour of its sides.
INLINE floatv beyond_outline(Sight sight, float height, Coefficients k) {
    const floatv3 point = along(sight, down_to(sight, height));
    const floatv x = absv(point.x) - (k[0] - k[2]), z = absv(point.z) - (k[1] - k[2]);
    return length2(maxv(x, 0.0f), maxv(z, 0.0f)) - k[2];
}

INLINE floatv3 with_shadow(floatv3 color, Sight sight, Coefficients k) {
    const floatv lit = clampv(beyond_outline(sight, 0.0f, k) / SHADOW_WIDTH, 0.0f, 1.0f);
    return over((floatv3){(floatv)0.04f, (floatv)0.04f, (floatv)0.04f}, color, lit * (2.0f - lit));
}

INLINE floatv3 with_block(floatv3 color, Sight sight, Coefficients k) {
    // Where the sight enters the block's bounding box, and the centre of the nearest corner's arc.
    const floatv speed = length2(sight.way.x, sight.way.z);
    const floatv way_x = with_sign_of(absv(sight.way.x) + 1e-6f, sight.way.x),
                 way_z = with_sign_of(absv(sight.way.z) + 1e-6f, sight.way.z);
    const floatv to_box = maxv((-with_sign_of(k[0] - INSET, way_x) - sight.from.x) / way_x,
                               (-with_sign_of(k[1] - INSET, way_z) - sight.from.z) / way_z);
    const floatv3 entry = along(sight, to_box);
    const floatv x = clampv(entry.x, k[2] - k[0], k[0] - k[2]) - entry.x,
                 z = clampv(entry.z, k[2] - k[1], k[1] - k[2]) - entry.z;
    const float radius = k[2] - INSET;
    const floatv miss = absv(x * way_z - z * way_x) / speed;
    const floatv to_arc =
        (x * way_x + z * way_z) / speed - native_sqrt(maxv(radius * radius - miss * miss, 0.0f));
    const floatv height = -along(sight, to_box + maxv(to_arc, 0.0f) / speed).y;

    const floatv shade =
        0.15f + 0.6f * clampv((height - SILL_HEIGHT) / (BODY_HEIGHT - SILL_HEIGHT), 0.0f, 1.0f);
    const floatv side = height > 0.0f && height < BODY_HEIGHT + 0.02f ? radius - miss : (floatv)-1.0f;
    const floatv lid = -INSET - beyond_outline(sight, BODY_HEIGHT, k);
    return over(color, (floatv3){k[5] * shade, k[6] * shade, k[7] * shade},
                clampv(0.5f + maxv(side, lid) * 60.0f, 0.0f, 1.0f));
}

// table: R, G, B and alpha, premultiplied, with an empty pixel all round.
INLINE floatv3 with_top(floatv3 color, Sight sight, Coefficients k, Table table) {
    const floatv3 top = along(sight, down_to(sight, BODY_HEIGHT));
    const floatv x = clampv(0.5f * (k[3] - 1.0f + top.x / k[0] * (k[3] - 2.0f)), 0.0f, k[3] - 1.0f);
    const floatv y = clampv(0.5f * (k[4] - 1.0f - top.z / k[1] * (k[4] - 2.0f)), 0.0f, k[4] - 1.0f);
    if (!any_lane(x > 0.0f && x < k[3] - 1.0f && y > 0.0f && y < k[4] - 1.0f)) return color;
    const int columns = (int)k[3];
    const intv left = clamp_index(to_intv(x), columns - 1), row = clamp_index(to_intv(y), (int)k[4] - 1);
    floatv top_color[4];
    NO_UNROLL
    for (int c = 0; c < 4; ++c)
        top_color[c] = table_between(table, 4 * (row * columns + left) + c, 4 * columns, x - to_floatv(left),
                                     y - to_floatv(row));
    const floatv clear = 1.0f - top_color[3];
    return (floatv3){color.x * clear + top_color[0], color.y * clear + top_color[1],
                     color.z * clear + top_color[2]};
}

RARE floatv3 with_vehicle(floatv3 color, floatv x, floatv y, Coefficients k, Table table) {
    const floatv3 pixel = {x, y, (floatv)1.0f};
    const Sight sight = {{dot3(pixel, k), dot3(pixel, k + 3), dot3(pixel, k + 6)},
                         {dot3(pixel, k + 9), dot3(pixel, k + 12), dot3(pixel, k + 15)}};
    const int in_perspective = k[9] != 0.0f || k[15] != 0.0f;
    color = with_shadow(color, sight, k + 18);
    if (in_perspective) color = with_block(color, sight, k + 18);
    return with_top(color, sight, k + 18, table);
}

// k: the left, top, right and bottom of the pixels that it may touch; Eye::coefficients; and the vehicle.
INLINE floatv3 surround_vehicle(floatv3 color, Here at, Coefficients k, Table table) {
    if (at.first + at.step * LANES < k[0] || at.y < k[1] || at.first > k[2] || at.y > k[3]) return color;
    return with_vehicle(color, to_floatv(at.x), (floatv)at.y, k + 4, table);
}
