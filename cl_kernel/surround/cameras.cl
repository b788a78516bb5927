// The cameras' part of a surround view. modules/surround/mesh.h says where each pixel looks in which.
#include "geometry/table.cl"

#define READING_NUMBERS 13

// A camera has all but faded out at its picture's edge, so there the nearest place that is cheap to read will
// do.
INLINE floatv sample_inside(Source in, floatv x, floatv y, int cubic) {
    return interpolate(in, clampv(x, (float)cubic, in.width - 1.01f - cubic - SPARE),
                       clampv(y, (float)cubic, in.height - 1.01f - cubic), cubic);
}

// R, G and B at a place in a camera's picture, whose planes are those or Y, U and V.
// k: a matrix from the planes; then for the last two, a scale and an offset for x and for y.
INLINE floatv3 camera_color(Source first, Source second, Source third, floatv x, floatv y, Table k,
                            int subsampled, int cubic) {
    const floatv a = sample_inside(first, x, y, cubic);
    if (subsampled) {
        x = x * k[9] + k[10];
        y = y * k[11] + k[12];
        cubic = 0;
    }
    const floatv b = sample_inside(second, x, y, cubic), c = sample_inside(third, x, y, cubic);
    return (floatv3){a * k[0] + b * k[1] + c * k[2], a * k[3] + b * k[4] + c * k[5],
                     a * k[6] + b * k[7] + c * k[8]};
}

// As sample_row, in a mesh that is larger than its pixels need, from row `top` down.
INLINE floatv mesh_at(Source mesh, int top, Here at, int step) {
    const int y = at.y > 0 ? at.y : 0,
              row = top + y / step < mesh.height - 2 ? top + y / step : mesh.height - 2;
    const int run = at.first > 0 ? at.first / step : 0,
              left = run < mesh.width - LANES - 1 ? run : mesh.width - LANES - 1;
    const intv lane = clamp_index(at.x / step - left, LANES);
    const float down = (float)(y % step) / step;
#if ON_CPU && LANES > 1
#define COLUMN(x) \
    pick_lanes(mixv(source_site(mesh, x, 1, 0, row), source_site(mesh, x, 1, 0, row + 1), down), lane)
#else
#define COLUMN(x) mixv(source_at(mesh, x + lane, (intv)row), source_at(mesh, x + lane, (intv)(row + 1)), down)
#endif
    return mixv(COLUMN(left), COLUMN(left + 1), to_floatv(at.x) / (float)step - to_floatv(left + lane));
#undef COLUMN
}

// What the camera clipped was at least white, so a gain below 1 lets go of it, lest it turn grey or tinted.
INLINE floatv matched(floatv value, float gain) {
    const floatv clipped = clampv((value - 0.8f) * 5.0f, 0.0f, 1.0f);
    return value * (gain + (gain < 1.0f ? 1.0f - gain : 0.0f) * clipped * clipped);
}

// A camera's share of each pixel. k: its gains. table: as for camera_color, and then the first row of each of
// its layers in the mesh.
INLINE floatv3 surround_first(Source first, Source second, Source third, Source mesh, Here at, Coefficients k,
                              Table table, int subsampled, int cubic, int step) {
#define LAYER(index) mesh_at(mesh, (int)table[READING_NUMBERS + index], at, step)
    const floatv weight = LAYER(2);
    if (!any_lane(weight > 0.0f)) return (floatv3){(floatv)0.0f, (floatv)0.0f, (floatv)0.0f};
    const floatv3 color = camera_color(first, second, third, LAYER(0), LAYER(1), table, subsampled, cubic);
#undef LAYER
    return (floatv3){matched(color.x, k[0]) * weight, matched(color.y, k[1]) * weight,
                     matched(color.z, k[2]) * weight};
}

INLINE floatv3 surround_next(Source first, Source second, Source third, Source mesh, floatv3 sum, Here at,
                             Coefficients k, Table table, int subsampled, int cubic, int step) {
    const floatv3 share = surround_first(first, second, third, mesh, at, k, table, subsampled, cubic, step);
    return (floatv3){sum.x + share.x, sum.y + share.y, sum.z + share.z};
}

// A camera's colours at the places that follow in the table: all the x, and then all the y.
INLINE floatv3 surround_probe(Source first, Source second, Source third, Here at, Coefficients k, Table table,
                              int subsampled) {
    const intv index = READING_NUMBERS + min(at.y, at.height - 1) * at.width + clamp_index(at.x, at.width);
    return camera_color(first, second, third, table_at(table, index),
                        table_at(table, index + at.width * at.height), table, subsampled, 0);
}
