#include "core/stage.cl"
#include "core/words.cl"

// k: a and b for each site; the centre; and 1 / r^2 at the corners, in pixels.
INLINE floatv shade_radially(floatv in, Here at, Coefficients k) {
    const int site = 2 * at.site_y + at.site_x;
    const floatv dx = to_floatv(at.x) - k[8];
    const float dy = at.y - k[9];
    const floatv r2 = (dx * dx + dy * dy) * k[10];
    return in + in * r2 * (k[2 * site + 1] * r2 + k[2 * site]);
}

// The table has, for each temperature, site and row of cells, one gain for each block across the picture. So
// lanes load runs, and gather nothing.
// k: rows of cells, floats in each row, two temperatures' indices, the second's share, the strength, and the
// step and start of the picture's rows among the cells.
INLINE floatv shade_by_grid(floatv in, Here at, Coefficients k, Table table) {
    const int rows = (int)k[0], pitch = (int)k[1];
    const float position = at.y * k[6] + k[7];
    const int row = max(min((int)position, rows - 2), 0);
    const float down = position - row;
    table += ((2 * at.site_y + at.site_x) * rows + row) * pitch + (at.first >> 1);

    floatv gain = 0.0f;
    UNROLL
    for (int knot = 0; knot < 2; ++knot) {
        const Table upper = table + (int)k[2 + knot] * 4 * rows * pitch;
        const Table lower = upper + (rows > 1) * pitch;
        const float share = knot ? k[4] : 1.0f - k[4];
        gain += as_floatv(*(global const stored_uintv*)upper) * (share - share * down);
        gain += as_floatv(*(global const stored_uintv*)lower) * (share * down);
    }
    // Past the outer cells a slope carries on, and a steep one could reach zero.
    return in * (maxv(gain, 1.0f) * k[5] + (1.0f - k[5]));
}
