// A Kalman filter for each 2x2 block. The history's variance is kept as a share of one frame's noise.
// Whatever difference from the frame that the noise cannot explain is added to it, so history is dropped
// where it is wrong, and builds up again from there.
#include "core/source.cl"
#include "core/stage.cl"

// An energy that no history survives.
#define UNRELATED 1e4f

// `in` is the frame and its history; `scale` is 1 / sigma. The result is the mean difference and the mean of
// its square, scaled so that noise alone gives the first a variance of 1 and the second a mean of 1.
INLINE floatv2 luma_change(Window2 in, Source cut, floatv scale) {
    floatv sum = 0.0f, squares = 0.0f;
    UNROLL
    for (int site = 0; site < 4; ++site) {
        const floatv change = TAP(in, site % 2, site / 2).x - TAP(in, site % 2, site / 2).y;
        sum += change;
        squares += change * change;
    }
    // This also drops the history of a sample that is not a number.
    const floatv energy = minv(0.25f * squares * (scale * scale), UNRELATED);
    return (floatv2){0.5f * sum * scale, source_code(cut, 0, 0) != 0 ? (floatv)UNRELATED : energy};
}

// k: 1 / sigma of each channel.
INLINE floatv2 gray_change(Window2 luma, floatv variance, Source cut, Here at, Coefficients k) {
    return luma_change(luma, cut, k[0] * native_rsqrt(1.0f + variance));
}

// `chroma` is the frame's two planes and then the history's, with so many samples to a block.
INLINE floatv4 color_change(Window2 luma, floatv variance, Source cut, Window4 chroma, Here at,
                            Coefficients k, int across, int down) {
    const floatv scale = native_rsqrt(1.0f + variance);
    const floatv2 y = luma_change(luma, cut, k[0] * scale);
    floatv u = 0.0f, v = 0.0f;
    UNROLL
    for (int site = 0; site < across * down; ++site) {
        const floatv4 tap = TAP(chroma, site % across, site / across);
        u += tap.x - tap.z;
        v += tap.y - tap.w;
    }
    const float unit = across * down == 4 ? 0.5f : across * down == 2 ? M_SQRT1_2_F : 1.0f;
    return (floatv4){y.x, y.y, u * (unit * k[1]) * scale, v * (unit * k[2]) * scale};
}

// Changes are summed over 5x5 blocks with weights of 1, 2, 3, 2, 1, across and then down. The weights add up
// to 81, and their squares to 361.
INLINE floatv sum_along(Window in, Here at, Coefficients k, int dx, int dy) {
    return TAP(in, -2 * dx, -2 * dy) + TAP(in, 2 * dx, 2 * dy) +
           2.0f * (TAP(in, -dx, -dy) + TAP(in, dx, dy)) + 3.0f * TAP(in, 0, 0);
}

// The frame's share of the new history, which is also that history's variance. A shift of the mean shows a
// faint, broad change that the energy would miss, and the energy shows moving detail. Each counts from about
// 2.5 standard deviations of what noise makes of it.
INLINE floatv kalman_gain(floatv luma_sum, floatv energy_sum, floatv chroma_squares, floatv variance) {
    const floatv excess = 0.04f * maxv(luma_sum * luma_sum * (1.0f / 361) - 6.0f, 0.0f) +
                          0.8f * maxv(energy_sum * (1.0f / 81) - 1.35f, 0.0f) +
                          0.03f * maxv(chroma_squares * (1.0f / 361) - 11.0f, 0.0f);
    // The drift that is always allowed for limits the history to about 30 frames.
    const floatv expected = variance + 0.0012f + excess * (1.0f + 6.0f * excess);
    return expected < 100.0f ? native_divide(expected, expected + 1.0f) : (floatv)1.0f;
}

INLINE floatv gray_gain(floatv2 sums, floatv variance, Here at, Coefficients k) {
    return kalman_gain(sums.x, sums.y, 0.0f, variance);
}

INLINE floatv color_gain(floatv4 sums, floatv variance, Here at, Coefficients k) {
    return kalman_gain(sums.x, sums.y, sums.z * sums.z + sums.w * sums.w, variance);
}

// `in` is the frame and its history.
INLINE floatv accumulate(floatv2 in, Window gain, Here at, Coefficients k) {
    const floatv share = TAP(gain, 0, 0);
    return share < 1.0f ? in.y + share * (in.x - in.y) : in.x;
}

// After Lee (1980): moves a sample towards the mean of its 3x3 neighbours as far as their variance is only
// what noise is left. k: one frame's variance.
INLINE floatv smooth_remainder(Window in, Window variance, Here at, Coefficients k) {
    // Neighbouring sites have columns in common, which the compiler works out once.
    floatv sums[3], squares[3];
    UNROLL
    for (int x = 0; x < 3; ++x) {
        const floatv above = TAP(in, x - 1, -1), middle = TAP(in, x - 1, 0), below = TAP(in, x - 1, 1);
        sums[x] = 2.0f * middle + (above + below);
        squares[x] = 2.0f * (middle * middle) + (above * above + below * below);
    }
    const floatv own = TAP(in, 0, 0), mean = (2.0f * sums[1] + (sums[0] + sums[2])) * (1.0f / 16);
    const floatv spread = (2.0f * squares[1] + (squares[0] + squares[2])) * (1.0f / 16) - mean * mean;
    const floatv noise = TAP(variance, 0, 0) * (5.0f * k[0]);
    // Below the constant, a spread is lost in rounding.
    return own + (mean - own) * native_divide(noise * noise, spread * spread + (noise * noise + 1e-14f));
}
