#include "core/stage.cl"

// A block's mean of red and blue, its green, and a bin: in even columns the first's, and in odd ones the
// second's, in a histogram of its own. k: bins to the unit, and bins in each histogram.
INLINE floatv3 block_levels(Window in, Here at, Coefficients k, int red_x, int red_y) {
    const floatv weak = 0.5f * (TAP(in, red_x, red_y) + TAP(in, 1 - red_x, 1 - red_y));
    const floatv green = 0.5f * (TAP(in, 1 - red_x, red_y) + TAP(in, red_x, 1 - red_y));
    const intv odd = at.x & 1;
    // A block of zeros is a frame's blank or lost part, and so counts as bright.
    const floatv level = weak + green == 0.0f ? (floatv)1.0f : odd != 0 ? green : weak;
    const intv bin = to_intv(clampv(level * k[0] + 0.5f, 0.0f, k[1] - 1.0f));
    return (floatv3){weak, green, to_floatv(bin + odd * (int)k[1])};
}
