// Demosaicing by colour differences, which are smooth where the colours are not. After Pekkucuksen and
// Altunbasak, "Gradient based threshold free color filter array interpolation", 2010. A "difference" is green
// less the other colour of a row, a column or a site.
#include "core/stage.cl"

#define IS_GREEN ((at.site_x ^ red_x) != (at.site_y ^ red_y))
// Tap `i` along a row (dx = 1) or a column (dy = 1).
#define ALONG(window, i) TAP(window, (i)*dx, (i)*dy)
#define AXIS(pair) (dx ? (pair).x : (pair).y)

// The centre less the other colour of its line. That colour gets the centre's detail, times `slope`.
INLINE floatv line_difference(Window in, int dx, int dy, floatv slope) {
    const floatv detail = 0.5f * ALONG(in, 0) - 0.25f * (ALONG(in, -2) + ALONG(in, 2));
    return ALONG(in, 0) - 0.5f * (ALONG(in, -1) + ALONG(in, 1)) - slope * detail;
}

// How the other colour's detail follows the centre's, by least squares on their Laplacians, and drawn
// towards 1. It is far from 1 in saturated colours. After Kiku, Monno, Tanaka and Okutomi,
// "Minimized-Laplacian residual interpolation for color image demosaicking", 2014.
INLINE floatv line_slope(Window in, int dx, int dy) {
#define LAPLACIAN(i) (2.0f * ALONG(in, i) - (ALONG(in, (i)-2) + ALONG(in, (i) + 2)))
    floatv product = 0.1f, energy = 0.1f;
    UNROLL
    for (int i = -2; i <= 2; ++i) {
        const floatv sampled = LAPLACIAN(i), between = 0.5f * (LAPLACIAN(i - 1) + LAPLACIAN(i + 1));
        product += sampled * between;
        energy += i % 2 ? between * between : sampled * sampled;
    }
    return product * native_recip(energy);
#undef LAPLACIAN
}

// The differences along the row and the column.
INLINE floatv2 line_differences(Window in, bool green, floatv slope_across, floatv slope_down) {
    const floatv across = line_difference(in, 1, 0, slope_across),
                 down = line_difference(in, 0, 1, slope_down);
    return green ? (floatv2){across, down} : (floatv2){-across, -down};
}

// How much the difference changes along a line, over three samples about tap `centre`, in the line `aside`.
INLINE floatv roughness(Window2 lines, int dx, int dy, int centre, int aside) {
#define AT(i) AXIS(TAP(lines, (centre + (i)) * dx + aside * dy, (centre + (i)) * dy + aside * dx))
    return absv(AT(-2) - AT(0)) + absv(AT(-1) - AT(1)) + absv(AT(0) - AT(2));
#undef AT
}

INLINE floatv trust(floatv rough) {
    return native_recip((rough + 1e-4f) * (rough + 1e-4f));
}

// The mean of four values, to the left, right, above and below.
INLINE floatv weighted(floatv4 weights, floatv left, floatv right, floatv above, floatv below) {
    return (weights.x * left + weights.y * right + weights.z * above + weights.w * below) *
           native_recip((weights.x + weights.y) + (weights.z + weights.w));
}

INLINE floatv blend_arms(Window2 lines, floatv4 weights) {
#define ARM(axis, dx, dy) (TAP(lines, 0, 0).axis + TAP(lines, dx, dy).axis + TAP(lines, 2 * dx, 2 * dy).axis)
    return (1.0f / 3) * weighted(weights, ARM(x, -1, 0), ARM(x, 1, 0), ARM(y, 0, -1), ARM(y, 0, 1));
#undef ARM
}

INLINE floatv3 from_differences(floatv green, floatv first, floatv second, bool red_first) {
    return (floatv3){green - (red_first ? first : second), green, green - (red_first ? second : first)};
}

// ---- directional: one line's roughness decides, and red and blue are bilinear.

INLINE floatv2 quick_lines(Window in, Here at, Coefficients k, int red_x, int red_y) {
    return line_differences(in, IS_GREEN, 1.0f, 1.0f);
}

// At red and blue sites.
INLINE floatv quick_difference(Window2 lines, Here at, Coefficients k, int red_x, int red_y) {
    if (IS_GREEN) return 0.0f;
    return blend_arms(lines,
                      (floatv4){trust(roughness(lines, 1, 0, -1, 0)), trust(roughness(lines, 1, 0, 1, 0)),
                                trust(roughness(lines, 0, 1, -1, 0)), trust(roughness(lines, 0, 1, 1, 0))});
}

INLINE floatv3 quick_colours(floatv own, Window in, Here at, Coefficients k, int red_x, int red_y) {
    const bool red_row = at.site_y == red_y;
    if (IS_GREEN)
        return from_differences(own, 0.5f * (TAP(in, -1, 0) + TAP(in, 1, 0)),
                                0.5f * (TAP(in, 0, -1) + TAP(in, 0, 1)), red_row);
    const floatv corners = (TAP(in, -1, -1) + TAP(in, 1, -1)) + (TAP(in, -1, 1) + TAP(in, 1, 1));
    return from_differences(own + TAP(in, 0, 0), TAP(in, 0, 0), 0.25f * corners, red_row);
}

// ---- best: three lines decide, green is refined, and red and blue follow edges too.

INLINE floatv2 fitted_lines(Window in, Here at, Coefficients k, int red_x, int red_y) {
    return line_differences(in, IS_GREEN, line_slope(in, 1, 0), line_slope(in, 0, 1));
}

INLINE floatv2 line_trust(Window2 lines, Here at, Coefficients k, int red_x, int red_y) {
#define OF_THREE(dx, dy) \
    trust(roughness(lines, dx, dy, 0, -1) + roughness(lines, dx, dy, 0, 0) + roughness(lines, dx, dy, 0, 1))
    return (floatv2){OF_THREE(1, 0), OF_THREE(0, 1)};
#undef OF_THREE
}

INLINE floatv4 arm_weights(Window2 trusts) {
    return (floatv4){TAP(trusts, -2, 0).x, TAP(trusts, 2, 0).x, TAP(trusts, 0, -2).y, TAP(trusts, 0, 2).y};
}

// At red and blue sites.
INLINE floatv first_difference(Window2 lines, Window2 trusts, Here at, Coefficients k, int red_x, int red_y) {
    return IS_GREEN ? (floatv)0.0f : blend_arms(lines, arm_weights(trusts));
}

// Where the picture has detail and its colour has little, the neighbours' differences are better than a
// site's own. Where colour changes as fast as the picture, the blend has blurred it, and this step goes the
// other way.
INLINE floatv refined_difference(Window in, Window first, Window2 trusts, Here at, Coefficients k, int red_x,
                                 int red_y) {
    if (IS_GREEN) return 0.0f;
#define AROUND(F) F(-2, 0), F(2, 0), F(0, -2), F(0, 2)
#define DIFFERENCE(dx, dy) TAP(first, dx, dy)
#define SPREAD(dx, dy) (TAP(first, dx, dy) - mean) * (TAP(first, dx, dy) - mean)
#define DETAIL(dx, dy) (TAP(in, dx, dy) - TAP(in, 0, 0)) * (TAP(in, dx, dy) - TAP(in, 0, 0))
    const floatv mean = weighted(arm_weights(trusts), AROUND(DIFFERENCE));
    const floatv spread = weighted(arm_weights(trusts), AROUND(SPREAD));
    const floatv detail = 0.25f * (DETAIL(-2, 0) + DETAIL(2, 0) + DETAIL(0, -2) + DETAIL(0, 2)) + 1e-9f;
#undef AROUND
#undef DIFFERENCE
#undef SPREAD
#undef DETAIL
    const floatv step = 1.1f * detail * native_recip(detail + 50.0f * spread) - 0.3f;
    return TAP(first, 0, 0) + step * (mean - TAP(first, 0, 0));
}

// At red and blue sites, green less red and green less blue.
INLINE floatv2 both_differences(Window in, Here at, Coefficients k, int red_x, int red_y) {
    if (IS_GREEN) return (floatv2){0.0f, 0.0f};
#define RING(a, b) ((TAP(in, -a, -b) + TAP(in, a, -b)) + (TAP(in, -a, b) + TAP(in, a, b)))
    const floatv other = (10.0f / 32) * RING(1, 1) - (1.0f / 32) * (RING(1, 3) + RING(3, 1));
#undef RING
    return at.site_y == red_y ? (floatv2){TAP(in, 0, 0), other} : (floatv2){other, TAP(in, 0, 0)};
}

INLINE floatv3 best_colours(floatv own, Window2 both, Window2 trusts, Here at, Coefficients k, int red_x,
                            int red_y) {
    if (!IS_GREEN) {
        const floatv2 here = TAP(both, 0, 0);
        return from_differences(own + (at.site_y == red_y ? here.x : here.y), here.x, here.y, true);
    }
#define FROM_CROSS(c)                                                                        \
    weighted(arm_weights(trusts), TAP(both, -1, 0).c, TAP(both, 1, 0).c, TAP(both, 0, -1).c, \
             TAP(both, 0, 1).c)
    return from_differences(own, FROM_CROSS(x), FROM_CROSS(y), true);
#undef FROM_CROSS
}

#undef IS_GREEN
#undef ALONG
#undef AXIS
