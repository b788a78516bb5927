#include "core/stage.cl"

// The centre less its [1 2 1] x [1 2 1] / 16 blur, cored, amplified and limited. k: amount, coring, halo.
INLINE floatv sharpen_detail(Window luma, Coefficients k) {
#define COLUMN(dx) (TAP(luma, dx, -1) + TAP(luma, dx, 1) + 2.0f * TAP(luma, dx, 0))
    const floatv own = TAP(luma, 0, 0);
    const floatv detail = own - 0.0625f * (COLUMN(-1) + COLUMN(1) + 2.0f * COLUMN(0));
#undef COLUMN
    const floatv added = k[0] * (detail - clampv(detail, -k[1], k[1]));
#define CROSS(pick) \
    pick(pick(pick(TAP(luma, -1, 0), TAP(luma, 1, 0)), pick(TAP(luma, 0, -1), TAP(luma, 0, 1))), own)
    return clampv(added, CROSS(minv) - own - k[2], CROSS(maxv) - own + k[2]);
#undef CROSS
}

INLINE floatv sharpen_luma(Window luma, Here at, Coefficients k) {
    return TAP(luma, 0, 0) + sharpen_detail(luma, k);
}

INLINE floatv3 sharpen_rgb(Window luma, floatv3 in, Here at, Coefficients k) {
    const floatv detail = sharpen_detail(luma, k);
    return (floatv3){in.x + detail, in.y + detail, in.z + detail};
}
