#include "core/source.cl"
#include "core/stage.cl"

// One axis of a symmetric filter. k: the weights from the centre outwards.
INLINE floatv blur_near(Window in, Here at, Coefficients k, int down, int radius) {
    floatv sum = TAP(in, 0, 0) * k[0];
    UNROLL
    for (int d = 1; d <= radius; ++d)
        sum += (down ? TAP(in, 0, -d) + TAP(in, 0, d) : TAP(in, -d, 0) + TAP(in, d, 0)) * k[d];
    return sum;
}

// The same for a radius too large to unroll. k: the radius.
INLINE floatv blur_far(Source in, Here at, Coefficients k, Table weights, int down) {
    const int radius = k[0];
    floatv sum = 0.0f;
    for (int d = -radius; d <= radius; ++d)
        sum += source_run(in, at.first + (down ? 0 : d), at.step, at.y + (down ? d : 0)) * weights[abs(d)];
    return sum;
}
