// Burt and Adelson's blending in bands, on the difference of two pictures. modules/stitch/bands.h has the
// formulas. The levels' grids have one sample to a block.
#include "core/sample.cl"
#include "core/stage.cl"

// Halves both ways, by [1 3 3 1] / 8.
INLINE floatv band_reduce(Source in, Here at, Coefficients k) {
    floatv sum = 0.0f;
    for (int dy = -1; dy < 3; ++dy) {
        const int y = clamp(2 * at.y + dy, 0, in.height - 1), x = 2 * at.first;
        const floatv row = source_run(in, x - 1, 2, y) + source_run(in, x + 2, 2, y) +
                           3.0f * (source_run(in, x, 2, y) + source_run(in, x + 1, 2, y));
        sum += row * (dy == 0 || dy == 1 ? 3.0f / 64.0f : 1.0f / 64.0f);
    }
    return sum;
}

// The coarsest level: all that is left of the difference, carried a little way past the overlap.
INLINE floatv2 band_last(floatv difference, floatv coverage, floatv mask, Here at, Coefficients k) {
    const floatv whole = difference / maxv(coverage, 1e-3f);
    return (floatv2){(mask - 1.0f) * whole, mask * whole};
}

// Adds one band to the offsets from the coarser levels, whose own difference is the second's less the
// first's.
INLINE floatv2 band_add(floatv difference, floatv coverage, floatv mask, Source coarse_first,
                        Source coarse_second, Here at, Coefficients k) {
    const float x = 0.5f * at.first - 0.25f, y = 0.5f * at.y - 0.25f;
    const floatv first = sample_row(coarse_first, x, 0.5f, y), second = sample_row(coarse_second, x, 0.5f, y);
    const floatv band = difference - coverage * (second - first);
    return (floatv2){first + (mask - 1.0f) * band, second + mask * band};
}
