#include "core/stage.cl"

// The centre less its [1 2 1] x [1 2 1] / 16 blur, times k[0].
INLINE floatv sharpen_detail(Window luma, Coefficients k) {
#define COLUMN(dx) (TAP(luma, dx, -1) + TAP(luma, dx, 1) + 2.0f * TAP(luma, dx, 0))
    return k[0] * (TAP(luma, 0, 0) - 0.0625f * (COLUMN(-1) + COLUMN(1) + 2.0f * COLUMN(0)));
#undef COLUMN
}

INLINE floatv sharpen_luma(Window luma, Here at, Coefficients k) {
    return TAP(luma, 0, 0) + sharpen_detail(luma, k);
}

INLINE floatv3 sharpen_rgb(Window luma, floatv3 in, Here at, Coefficients k) {
    const floatv detail = sharpen_detail(luma, k);
    return (floatv3){in.x + detail, in.y + detail, in.z + detail};
}
