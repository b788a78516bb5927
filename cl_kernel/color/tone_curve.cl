#include "core/stage.cl"

// A spline of eight cubics in the root of the light, which follows display curves closely and costs no table.
// k: the offset under the root, the greatest value there, the root's scale and offset, then eight
// coefficients for each power.
INLINE floatv tone_curve(floatv light, Here at, Coefficients k) {
    const floatv place = native_sqrt(clamp_positive(light + k[0], k[0], k[1])) * k[2] + k[3];
    const intv piece = to_intv(place);
    const floatv t = place - to_floatv(piece);
    return ((pick_of_8(k + 28, piece) * t + pick_of_8(k + 20, piece)) * t + pick_of_8(k + 12, piece)) * t +
           pick_of_8(k + 4, piece);
}
