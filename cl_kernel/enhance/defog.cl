// Haze mixes a scene with airlight: seen = scene * (1 - veil) + airlight * veil. The veil is found on a small
// grid of cells, as a line in luma for each, so that it follows the edges of the whole picture: He and Sun,
// "Fast Guided Filter", 2015.
#include "core/linear.cl"
#include "core/sample.cl"

INLINE floatv luma_of(floatv3 rgb) {
    return 0.299f * rgb.x + 0.587f * rgb.y + 0.114f * rgb.z;
}

INLINE floatv least_of(floatv3 rgb, Coefficients scales) {
    return minv(minv(rgb.x * scales[0], rgb.y * scales[1]), rgb.z * scales[2]);
}

// The mean of each 2x2 block in a run, from a plane that may be halved across and down.
INLINE floatv block_run(Source in, int first, int y, int across, int down) {
    floatv sum = 0.0f;
    UNROLL
    for (int row = 0; row < 2 - down; ++row) {
        const int source_y = (2 - down) * y + row;
        if (across)
            sum += source_run(in, first, 1, source_y);
        else if (ON_CPU && 2 * (first + LANES) <= in.width && source_y < in.height)
            sum += source_site(in, 2 * first, 2, 0, source_y) + source_site(in, 2 * first, 2, 1, source_y);
        else
            sum += source_run(in, 2 * first, 2, source_y) + source_run(in, 2 * first + 1, 2, source_y);
    }
    return sum * (1.0f / ((2 - across) * (2 - down)));
}

// A cell's summary is its least red, green and blue, and its mean luma.
#define EMPTY_CELL ((floatv4){(floatv)1.5f, (floatv)1.5f, (floatv)1.5f, (floatv)0.0f})

INLINE floatv4 take_in(floatv4 cell, floatv4 part, float share) {
    return (floatv4){minv(part.x, cell.x), minv(part.y, cell.y), minv(part.z, cell.z),
                     cell.w + part.w * share};
}

// Down one column of blocks in a cell. Their means are taken first, or the least would be the noise's.
// k: the blocks along a cell's side, then as yuv_to_rgb.
INLINE floatv4 cell_column(Source first, Source second, Source third, Here at, Coefficients k, int is_yuv,
                           int across, int down) {
    const int blocks = k[0];
    floatv4 cell = EMPTY_CELL;
    for (int y = at.y * blocks; y < (at.y + 1) * blocks; ++y) {
        floatv3 rgb = {block_run(first, at.first, y, 0, 0), block_run(second, at.first, y, across, down),
                       block_run(third, at.first, y, across, down)};
        if (is_yuv) rgb = yuv_to_rgb(rgb, at, k + 1);
        cell = take_in(cell, (floatv4){rgb.x, rgb.y, rgb.z, clampv(luma_of(rgb), 0.0f, 1.5f)}, 1.0f / k[0]);
    }
    return cell;
}

// k: the columns in a cell.
INLINE floatv4 whole_cell(Source red, Source green, Source blue, Source luma, Here at, Coefficients k) {
    const int columns = k[0], y = min(at.y, luma.height - 1);
    floatv4 cell = EMPTY_CELL;
    for (int column = 0; column < columns; ++column) {
        const intv x = clamp_index(at.x * columns + column, luma.width);
        cell = take_in(cell,
                       (floatv4){source_at(red, x, y), source_at(green, x, y), source_at(blue, x, y),
                                 source_at(luma, x, y)},
                       1.0f / k[0]);
    }
    return (floatv4){maxv(cell.x, 0.0f), maxv(cell.y, 0.0f), maxv(cell.z, 0.0f), cell.w};
}

// He, Sun and Tang, "Single Image Haze Removal Using Dark Channel Prior", 2009. k: what makes the haze grey.
INLINE floatv dark_channel(floatv3 least, Here at, Coefficients k) {
    return least_of(least, k);
}

INLINE floatv extreme_nearby(Window in, Here at, Coefficients k, int radius, int greatest) {
    floatv extreme = TAP(in, 0, 0);
    UNROLL
    for (int dy = -radius; dy <= radius; ++dy) {
        UNROLL
        for (int dx = -radius; dx <= radius; ++dx)
            extreme = greatest ? maxv(extreme, TAP(in, dx, dy)) : minv(extreme, TAP(in, dx, dy));
    }
    return extreme;
}

// What a picture lacks of the airlight is the scene's lack times the transmission, as a picture is
// reflectance times illumination, so a Retinex surround finds it: Galdran and others, "On the Duality Between
// Retinex and Image Dehazing", 2018. `in` is the near and the far surround, and the dark channel. k: the
// airlight's luma.
INLINE floatv retinex_dark(floatv3 in, Here at, Coefficients k) {
    const float usual_lack = 0.7f;
    return minv(k[0] - (k[0] - 0.5f * (in.x + in.y)) * (1.0f / usual_lack), in.z);
}

// A cell's veil and luma, and the products whose means fit a line to them. `dark` is the patch's and the
// cell's. k: the line from dark to veil, the veil's bounds, the most for sky, and 1 / the airlight's luma.
INLINE floatv4 veil_moments(floatv2 dark, floatv4 cell, Here at, Coefficients k) {
    floatv veil = clampv(dark.x * k[0] + k[1], k[2], k[3]);
    // Flat and nearly as bright as the haze: there is nothing in it to bring out but bands and noise.
    const floatv depth = cell.w - luma_of((floatv3){cell.x, cell.y, cell.z});
    const floatv sky = clampv((dark.y * k[5] - 0.75f) * (1.0f / 0.15f), 0.0f, 1.0f) *
                       clampv(2.0f - 100.0f * depth, 0.0f, 1.0f);
    veil -= sky * maxv(veil - k[4], 0.0f);
    return (floatv4){veil, cell.w, veil * cell.w, cell.w * cell.w};
}

// k: the variance of luma below which it is texture, and no edge in depth.
INLINE floatv2 fit_veil(floatv4 mean, Here at, Coefficients k) {
    const floatv slope = (mean.z - mean.x * mean.y) / (mean.w - mean.y * mean.y + k[0]);
    return (floatv2){slope, mean.x - slope * mean.y};
}

// Each row of cells, interpolated to a sample for each block across. k: cells to a block.
INLINE floatv2 widen_lines(Source slope, Source offset, Here at, Coefficients k) {
    const float first = (at.first + 0.5f) * k[0] - 0.5f;
    return (floatv2){sample_row(slope, first, k[0], at.y), sample_row(offset, first, k[0], at.y)};
}

// And then down. With no branch, a block's four pixels share the work. Stored rows are padded to whole runs.
INLINE floatv between_rows(Source rows, Here at, float cells_per_block) {
    const int last_run = rows.pitch / 4 - LANES, first = at.first >> 1;
    const int x = first < 0 ? 0 : first < last_run ? first : last_run;
    const float place = ((at.y >> 1) + 0.5f) * cells_per_block - 0.5f, last = rows.height - 1;
    const float y = place < 0.0f ? 0.0f : place < last ? place : last;
    const int top = (int)y, bottom = top + (y < last);
    return mixv(source_site(rows, x, 1, 0, top), source_site(rows, x, 1, 0, bottom), y - top);
}

// k: cells to a block.
INLINE floatv2 line_here(Source slope, Source offset, Here at, Coefficients k) {
    return (floatv2){between_rows(slope, at, k[0]), between_rows(offset, at, k[0])};
}

// 1 / transmission. The veil gives way, smoothly, before it would take a channel past black or white.
// k: the thickest veil, its scale, 1 / airlight, and 1 / (1 - airlight).
INLINE floatv unveiling_gain(floatv3 rgb, floatv luma, floatv2 line, Coefficients k) {
    const float softness = 0.08f;
    const floatv wanted = clampv(line.x * luma + line.y, 0.0f, k[0]) * k[1];
    const floatv limit =
        minv(least_of(rgb, k + 2), least_of((floatv3){1.0f - rgb.x, 1.0f - rgb.y, 1.0f - rgb.z}, k + 5));
    const floatv close = maxv(softness - absv(wanted - limit), 0.0f);
    return 1.0f / (1.0f - clampv(minv(wanted, limit) - close * close * (0.25f / softness), 0.0f, 0.9f));
}

INLINE floatv gain_for_rgb(floatv3 rgb, floatv2 line, Here at, Coefficients k) {
    return unveiling_gain(rgb, luma_of(rgb), line, k);
}

// k: as yuv_to_rgb, then as above.
INLINE floatv gain_for_yuv(floatv luma, Window2 chroma, floatv2 line, Here at, Coefficients k) {
    const floatv3 rgb = yuv_to_rgb((floatv3){luma, TAP(chroma, 0, 0).x, TAP(chroma, 0, 0).y}, at, k);
    return unveiling_gain(rgb, luma, line, k + 12);
}

// The mixing is affine, so it is undone in any channel of RGB or YUV. k: the airlight in that channel.
INLINE floatv unveil(floatv2 value_and_gain, Here at, Coefficients k) {
    return (value_and_gain.x - k[0]) * (value_and_gain.y - 1.0f) + value_and_gain.x;
}
