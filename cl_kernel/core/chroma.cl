// Changes a plane's subsampling or siting. docs/formats.md has the taps.
#include "core/stage.cl"

// The mean of a block's samples along the axes given as 1.
INLINE floatv block_mean(Window in, Here at, Coefficients k, int across, int down) {
    const floatv left = down ? TAP(in, 0, 0) + TAP(in, 0, 1) : TAP(in, 0, 0);
    if (!across) return left * 0.5f;
    const floatv right = down ? TAP(in, 1, 0) + TAP(in, 1, 1) : TAP(in, 1, 0);
    return (left + right) * (down ? 0.25f : 0.5f);
}

// `taps` holds three weights in quarters as decimal digits: 130 is 1/4, 3/4, 0.
INLINE floatv three_taps(floatv before, floatv centre, floatv after, int taps) {
    if (taps == 40) return centre;
    floatv sum = centre * (taps / 10 % 10 * 0.25f);
    if (taps / 100) sum += before * (taps / 100 * 0.25f);
    if (taps % 10) sum += after * (taps % 10 * 0.25f);
    return sum;
}

INLINE floatv three_rows(Window in, int dx, int taps) {
    return taps == 40 ? TAP(in, dx, 0) : three_taps(TAP(in, dx, -1), TAP(in, dx, 0), TAP(in, dx, 1), taps);
}

// The constants are the taps for even and odd columns, then for even and odd rows.
INLINE floatv resite(Window in, Here at, Coefficients k, int even_x, int odd_x, int even_y, int odd_y) {
    const int across = at.site_x ? odd_x : even_x, down = at.site_y ? odd_y : even_y;
    if (across == 40) return three_rows(in, 0, down);
    return three_taps(three_rows(in, -1, down), three_rows(in, 0, down), three_rows(in, 1, down), across);
}
