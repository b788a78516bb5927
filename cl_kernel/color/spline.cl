#include "core/stage.cl"

// Eight cubics, which follow display curves closely and cost no table. `x` must be within them.
// k: its scale and offset, then eight coefficients for each power.
INLINE floatv spline(floatv x, Coefficients k) {
    const floatv place = x * k[0] + k[1];
    const intv piece = to_intv(place);
    const floatv t = place - to_floatv(piece);
    return ((pick_of_8(k + 26, piece) * t + pick_of_8(k + 18, piece)) * t + pick_of_8(k + 10, piece)) * t +
           pick_of_8(k + 2, piece);
}
