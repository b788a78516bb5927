// The host paints regions on a coarse grid of cells, so these cost the same however many there are.
#include "core/source.cl"
#include "core/stage.cl"

// The shifts take a sample's place to its cell's.
INLINE floatv cell_value(Source cells, Here at, int shift_x, int shift_y) {
    const int y = clamp(at.y >> shift_y, 0, cells.height - 1);
    return source_at(cells, clamp_index(at.x >> shift_x, cells.width), (intv)y);
}

// k: each ink's value. Ink 0 is none.
INLINE floatv apply_ink(floatv in, Source inks, Here at, Coefficients k, int shift_x, int shift_y) {
    const intv ink = to_intv(cell_value(inks, at, shift_x, shift_y));
    return ink > 0 ? pick_of_8(k, ink) : in;
}

// For a cell, the mean of 4x4 of the cells in its block, whose side is a power of two.
INLINE floatv pixelated_mean(floatv side, Source means, Here at, Coefficients k) {
    floatv sum = 0.0f;
    if (!any_lane(side > 0.0f)) return sum;
    const intv cells = to_intv(side);
    for (int i = 0; i < 16; ++i) {
        const intv x = (at.x & -cells) + (cells * (i % 4 * 2 + 1) >> 3);
        const intv y = (at.y & -cells) + (cells * (i / 4 * 2 + 1) >> 3);
        sum += source_at(means, clamp_index(x, means.width), clamp_index(y, means.height));
    }
    return sum * (1.0f / 16);
}

INLINE floatv apply_blocks(floatv in, Source sides, Source blocks, Here at, Coefficients k, int shift_x,
                           int shift_y) {
    const floatv side = cell_value(sides, at, shift_x, shift_y);
    if (!any_lane(side > 0.0f)) return in;
    return side > 0.0f ? cell_value(blocks, at, shift_x, shift_y) : in;
}
