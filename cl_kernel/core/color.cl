// The stages that the planner's conversions are made of.
#include "core/stage.cl"

INLINE floatv copy_value(floatv in, Here at, Coefficients k) {
    return in;
}

INLINE floatv fill_value(Here at, Coefficients k, int value) {
    return (floatv)((float)value);
}

INLINE floatv clip_for_output(floatv in, Here at, Coefficients k) {
    return clamp_positive(in, 0.0f, 1.0f);
}

// k: one, two or three rows of a matrix.
INLINE floatv matrix_row(floatv3 in, Here at, Coefficients k) {
    return dot3(in, k);
}

INLINE floatv2 matrix_2_rows(floatv3 in, Here at, Coefficients k) {
    return (floatv2){dot3(in, k), dot3(in, k + 3)};
}

INLINE floatv3 matrix_3_rows(floatv3 in, Here at, Coefficients k) {
    return (floatv3){dot3(in, k), dot3(in, k + 3), dot3(in, k + 6)};
}

// k: V's share of red, U's and V's of green, U's of blue.
INLINE floatv3 yuv_to_rgb(floatv3 in, Here at, Coefficients k) {
    return (floatv3){in.z * k[0] + in.x, in.z * k[2] + (in.y * k[1] + in.x), in.y * k[3] + in.x};
}

INLINE floatv to_mosaic(floatv3 in, Here at, Coefficients k, int red_x, int red_y) {
    const int away = (at.site_x ^ red_x) + (at.site_y ^ red_y);
    return away == 0 ? in.x : away == 1 ? in.y : in.z;
}
