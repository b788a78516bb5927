// What each 2x2 block adds to the statistics of modules/control/statistics.h.
#include "core/stage.cl"

// As Histogram::saturation.
#define SATURATION 0.98f

INLINE floatv4 colour_and_clipping(floatv red, floatv green, floatv blue, floatv peak) {
    return (floatv4){red, green, blue, peak >= SATURATION ? (floatv)1.0f : (floatv)0.0f};
}

INLINE floatv statistics_peak(Window in) {
    return maxv(maxv(TAP(in, 0, 0), TAP(in, 1, 0)), maxv(TAP(in, 0, 1), TAP(in, 1, 1)));
}

INLINE floatv statistics_mean(Window in) {
    return 0.25f * (TAP(in, 0, 0) + TAP(in, 1, 0) + TAP(in, 0, 1) + TAP(in, 1, 1));
}

INLINE floatv4 mosaic_colour(Window in, Here at, Coefficients k, int red_x, int red_y) {
    const floatv green = 0.5f * (TAP(in, 1 - red_x, red_y) + TAP(in, red_x, 1 - red_y));
    return colour_and_clipping(TAP(in, red_x, red_y), green, TAP(in, 1 - red_x, 1 - red_y),
                               statistics_peak(in));
}

INLINE floatv4 rgb_colour(Window red, Window green, Window blue, Here at, Coefficients k) {
    const floatv peak = maxv(maxv(statistics_peak(red), statistics_peak(green)), statistics_peak(blue));
    return colour_and_clipping(statistics_mean(red), statistics_mean(green), statistics_mean(blue), peak);
}

INLINE floatv4 gray_colour(Window in, Here at, Coefficients k) {
    return rgb_colour(in, in, in, at, k);
}

// Below, `green_x` is the column of the green in a block's top row.

// A one, which counts the blocks, and the histogram's bin: the exponent and top three bits of the fraction.
INLINE floatv2 count_and_bin(Window in, Here at, Coefficients k, int green_x) {
    const floatv green = maxv(minv(TAP(in, green_x, 0), TAP(in, 1 - green_x, 1)), 0.0f);
    const intv bin = (as_intv(green) >> 20) - (as_int(1.0f) >> 20) + 127;
    return (floatv2){(floatv)1.0f, green >= SATURATION ? (floatv)127.0f : to_floatv(bin)};
}

INLINE floatv green_pair(Window in, int x, int green_x) {
    return 0.5f * (TAP(in, x + green_x, 0) + TAP(in, x + 1 - green_x, 1));
}

// Mostly across four pixels, where detail stands well above noise. The block's own two rows catch level
// edges.
INLINE floatv squared_gradient(Window in, Here at, Coefficients k, int green_x) {
    const floatv across = green_pair(in, 4, green_x) - green_pair(in, 0, green_x);
    const floatv down = TAP(in, 1 - green_x, 1) - TAP(in, green_x, 0);
    return across * across + 0.25f * down * down;
}
