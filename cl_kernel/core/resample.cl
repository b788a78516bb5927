// Maps that keep rows and columns straight: exact copies, and separable filters from tables.
#include "core/source.cl"
#include "core/stage.cl"

INLINE floatv reverse_lanes(floatv value) {
#if LANES == 1
    return value;
#else
    return shuffle(value, as_uintv(LANES - 1 - LANE_NUMBERS));
#endif
}

// k: direction and start along the output's x, then along its y.
INLINE floatv copy_mapped(Source in, Here at, Coefficients k, int transposed) {
    const int direction = k[0], start = k[1], along_y = (int)k[2] * at.y + (int)k[3];
    if (transposed)
        return source_at(in, clamp_index(along_y, in.width),
                         clamp_index(direction * at.x + start, in.height));
    if (direction > 0) return source_run(in, start + at.first, at.step, along_y);
    return reverse_lanes(source_run(in, start - at.first - (LANES - 1) * at.step, at.step, along_y));
}

// A table has a column for each output sample, and TABLE_MARGIN more on either side for lanes past the edges.
// Its first row says where the filter starts, and the others hold the weights. k: taps, columns.
#define TABLE_MARGIN 32

// k[2]: the first column that is needed.
INLINE floatv filter_columns(Source in, Here at, Coefficients k, Table table) {
    const int taps = k[0], columns = k[1], first = at.first + (int)k[2];
    table += TABLE_MARGIN + at.y;
    const int top = table[0];
    floatv sum = 0.0f;
    for (int tap = 0; tap < taps; ++tap)
        sum += source_run(in, first, at.step, top + tap) * table[(tap + 1) * columns];
    return sum;
}

INLINE floatv filter_rows(Source in, Here at, Coefficients k, Table table) {
    const int taps = k[0], columns = k[1];
    const Source rows = {(global const uchar*)table, 4 * columns, columns, taps + 1, 4, 0, 1};
    const intv left = to_intv(source_run(rows, TABLE_MARGIN + at.first, at.step, 0));
    floatv sum = 0.0f;
    // A block's second row may lie past an odd height.
    const int row = min(at.y, in.height - 1);
    for (int tap = 0; tap < taps; ++tap)
        sum += source_at(in, left + tap, row) * source_run(rows, TABLE_MARGIN + at.first, at.step, tap + 1);
    return sum;
}

// Row x of the input becomes column x of the output.
INLINE floatv filter_rows_transposed(Source in, Here at, Coefficients k, Table table) {
    const int taps = k[0], columns = k[1];
    table += TABLE_MARGIN + at.y;
    const int left = table[0];
    const intv row = clamp_index(at.x, in.height);
    floatv sum = 0.0f;
    for (int tap = 0; tap < taps; ++tap) sum += source_at(in, left + tap, row) * table[(tap + 1) * columns];
    return sum;
}
