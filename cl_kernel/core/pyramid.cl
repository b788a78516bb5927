// Between a plane and its smaller copies.
#include "core/sample.cl"
#include "core/stage.cl"

// A subsampled plane as a whole picture of its own size.
INLINE floatv regrid(Source in, Here at, Coefficients k) {
    return source_run(in, at.first, at.step, at.y);
}

// `factor` pixels make one sample of `small`, and `pixels_x` by `pixels_y` one of the output.
INLINE floatv enlarge(Source small, Here at, Coefficients k, int factor, int pixels_x, int pixels_y) {
    const float across = (float)pixels_x / factor, down = (float)pixels_y / factor;
    return sample_row(small, (at.first + 0.5f) * across - 0.5f, at.step * across,
                      (at.y + 0.5f) * down - 0.5f);
}
