#include "core/stage.cl"

// k: a gain for each site of the 2x2 block, then the ceiling.
INLINE floatv white_balance(floatv in, Here at, Coefficients k, int clip) {
    const floatv balanced = in * k[2 * at.site_y + at.site_x];
    return clip ? minv(balanced, k[4]) : balanced;
}

// Whether a block counts for grey world. k: the clipping level, then whole blocks across and down.
INLINE intv counts_as_grey(floatv brightest, Here at, Coefficients k) {
    return brightest < k[0] && at.x < (int)k[1] && (intv)at.y < (int)k[2];
}

INLINE floatv block_peak(Window in) {
    return maxv(maxv(TAP(in, 0, 0), TAP(in, 1, 0)), maxv(TAP(in, 0, 1), TAP(in, 1, 1)));
}

INLINE floatv3 colour_if(intv counts, floatv red, floatv green, floatv blue) {
    const floatv none = 0.0f;
    return (floatv3){counts ? red : none, counts ? green : none, counts ? blue : none};
}

INLINE floatv3 grey_world_mosaic(Window in, Here at, Coefficients k, int red_x, int red_y) {
    const floatv green = 0.5f * (TAP(in, 1 - red_x, red_y) + TAP(in, red_x, 1 - red_y));
    return colour_if(counts_as_grey(block_peak(in), at, k), TAP(in, red_x, red_y), green,
                     TAP(in, 1 - red_x, 1 - red_y));
}

INLINE floatv block_average(Window in) {
    return 0.25f * (TAP(in, 0, 0) + TAP(in, 1, 0) + TAP(in, 0, 1) + TAP(in, 1, 1));
}

INLINE floatv3 grey_world_rgb(Window red, Window green, Window blue, Here at, Coefficients k) {
    const floatv peak = maxv(maxv(block_peak(red), block_peak(green)), block_peak(blue));
    return colour_if(counts_as_grey(peak, at, k), block_average(red), block_average(green),
                     block_average(blue));
}
