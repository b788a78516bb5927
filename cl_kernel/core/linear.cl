// The stages that the planner folds together; see xcore/pipeline/plan/folding.cpp.
#include "core/stage.cl"

// k: a gain and an offset for each site of the 2x2 block.
INLINE floatv gain_and_offset(floatv in, Here at, Coefficients k) {
    k += 2 * (2 * at.site_y + at.site_x);
    return in * k[0] + k[1];
}

// k: three factors and an offset, for each row.
INLINE floatv matrix_row(floatv3 in, Here at, Coefficients k) {
    return in.z * k[2] + (in.y * k[1] + (in.x * k[0] + k[3]));
}

INLINE floatv2 matrix_2_rows(floatv3 in, Here at, Coefficients k) {
    return (floatv2){matrix_row(in, at, k), matrix_row(in, at, k + 4)};
}

INLINE floatv3 matrix_3_rows(floatv3 in, Here at, Coefficients k) {
    return (floatv3){matrix_row(in, at, k), matrix_row(in, at, k + 4), matrix_row(in, at, k + 8)};
}

// The same where the rows share their first factor and their offset, red has no U, and blue no V.
INLINE floatv3 yuv_to_rgb(floatv3 in, Here at, Coefficients k) {
    const floatv luma = in.x * k[0] + k[3];
    return (floatv3){in.z * k[2] + luma, in.z * k[6] + (in.y * k[5] + luma), in.y * k[9] + luma};
}
