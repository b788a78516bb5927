// Small stages that both denoisers use.
#include "core/source.cl"
#include "core/stage.cl"

// Where patch `index` of `count` starts, when they are spread evenly over `size` samples.
INLINE int patch_start(int index, int count, int patch_size, int size) {
    const int start = (index + 0.5f) * ((float)size / count) - 0.5f * patch_size + 0.25f;
    return max(min(start, size - patch_size), 0);
}

// Patches of `in` side by side. They are 32 wide, so that a run of lanes lies in one.
INLINE floatv patches(Source in, Here at, Coefficients k, int height) {
    return source_run(in, patch_start(at.first / 32, at.width / 32, 32, in.width) + at.first % 32, at.step,
                      patch_start(at.y / height, at.height / height, height, in.height) + at.y % height);
}

INLINE floatv difference(floatv2 in, Here at, Coefficients k) {
    return in.x - in.y;
}

INLINE floatv corrected(floatv2 in, Here at, Coefficients k) {
    return in.x + 0.85f * in.y;
}

// How far clipped Gaussian noise has pushed a mean that is now `room` from the limit. It is 0.4 sigma for a
// value on the limit; this follows its fall to within 0.01 sigma.
INLINE floatv clipping_bias(floatv room, Coefficients k) {
    const floatv fall = maxv(1.2f - room * k[3], 0.0f), squared = fall * fall;
    return minv(k[2] * squared * squared, maxv(room, 0.0f));
}

// k: the least and greatest values, 0.4 sigma, and 1 / (2 sigma).
INLINE floatv unclip(floatv in, Here at, Coefficients k) {
    return in - clipping_bias(in - k[0], k) + clipping_bias(k[1] - in, k);
}
