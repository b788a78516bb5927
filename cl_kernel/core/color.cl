// The stages that the planner's conversions are made of.
#include "core/stage.cl"

INLINE floatv copy_value(floatv in, Here at, Coefficients k) {
    return in;
}

INLINE floatv fill_value(Here at, Coefficients k, int value) {
    return (floatv)((float)value);
}

INLINE floatv clip_for_output(floatv in, Here at, Coefficients k) {
    return clamp_to_unit(in);
}

INLINE floatv to_mosaic(floatv3 in, Here at, Coefficients k, int red_x, int red_y) {
    const int away = (at.site_x ^ red_x) + (at.site_y ^ red_y);
    return away == 0 ? in.x : away == 1 ? in.y : in.z;
}
