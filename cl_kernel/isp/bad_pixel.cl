#include "core/stage.cl"

INLINE floatv greatest_of_4(floatv a, floatv b, floatv c, floatv d) {
    return maxv(maxv(a, b), maxv(c, d));
}

INLINE floatv least_of_4(floatv a, floatv b, floatv c, floatv d) {
    return minv(minv(a, b), minv(c, d));
}

// A sample is suspect where it lies outside its eight nearest of the same colour. Real detail has passed
// through a lens, so it shows in the four samples that touch it too; a defect does not.
// k: the margin at white, and the level of saturation.
INLINE floatv bad_pixel(Window in, Here at, Coefficients k, int red_x, int red_y) {
    const int near = (at.site_x ^ red_x) != (at.site_y ^ red_y) ? 1 : 2;
#define CROSS TAP(in, -2, 0), TAP(in, 2, 0), TAP(in, 0, -2), TAP(in, 0, 2)
#define DIAGONALS TAP(in, -near, -near), TAP(in, near, -near), TAP(in, -near, near), TAP(in, near, near)
    const floatv2 highs = {greatest_of_4(CROSS), greatest_of_4(DIAGONALS)},
                  lows = {least_of_4(CROSS), least_of_4(DIAGONALS)};
#undef CROSS
#undef DIAGONALS
    const floatv own = TAP(in, 0, 0), high = maxv(highs.x, highs.y), low = minv(lows.x, lows.y);
    // The same from just four, in case a neighbour is a defect too.
    const floatv lesser_high = minv(highs.x, highs.y), greater_low = maxv(lows.x, lows.y);

    // The margin grows as a root, as shot noise and the eye's threshold do.
    const floatv excess = maxv(maxv(own - high, low - own), 0.0f);
    const floatv squared_margin = (absv(high) + 0.01f) * (k[0] * k[0]);
    // Defects tend to stick at either end of the range, so a sample there needs less proof.
    const intv hot = own > maxv(lesser_high, k[1]), dead = own < 0.15f * greater_low && high > 0.03f;
    const intv suspect = excess * excess > squared_margin || hot || dead;
    if (USUALLY(!any_lane(suspect))) return own;

    // How far each touching sample stands out from its own colour.
    const floatv left = TAP(in, -1, 0) - 0.5f * (TAP(in, -1, -2) + TAP(in, -1, 2));
    const floatv right = TAP(in, 1, 0) - 0.5f * (TAP(in, 1, -2) + TAP(in, 1, 2));
    const floatv above = TAP(in, 0, -1) - 0.5f * (TAP(in, -2, -1) + TAP(in, 2, -1));
    const floatv below = TAP(in, 0, 1) - 0.5f * (TAP(in, -2, 1) + TAP(in, 2, 1));
    const floatv bump = maxv(greatest_of_4(left, right, above, below), 0.0f);
    const floatv dip = maxv(-least_of_4(left, right, above, below), 0.0f);

    const floatv down = 0.5f * (TAP(in, 0, -2) + TAP(in, 0, 2) + left + right);
    const floatv across = 0.5f * (TAP(in, -2, 0) + TAP(in, 2, 0) + above + below);
    floatv down_error = absv(left - right) + absv(TAP(in, 0, -2) - TAP(in, 0, 2)) + 0.001f;
    floatv across_error = absv(above - below) + absv(TAP(in, -2, 0) - TAP(in, 2, 0)) + 0.001f;
    down_error *= down_error;
    across_error *= across_error;
    const floatv estimate = (down * across_error + across * down_error) / (down_error + across_error);

    const floatv margin = native_sqrt(squared_margin);
    const intv bad = own - high > margin + 2.0f * bump || low - own > margin + 2.0f * dip ||
                     (hot && (own - high > margin + bump || own - lesser_high > margin + 4.0f * bump)) ||
                     (dead && (greater_low - own > margin + 4.0f * dip ||
                               (own < 0.15f * low && estimate - own > 2.0f * margin)));
    return suspect && bad ? estimate : own;
}
