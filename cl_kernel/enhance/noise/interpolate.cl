// Blocks from between samples.
#include "enhance/noise/block.cl"

// A windowed sinc's weights for samples -3 to 4, at `t` from 0 to 1. History is resampled again for every
// frame, so this is flat to within 1% up to two thirds of the greatest frequency. The sine is the same for
// all eight but for its sign, and cancels.
INLINE float8 sinc_weights(float t) {
    const float8 distance = clamp(t, 1e-6f, 1.0f - 1e-6f) - to_floatv(LANE_NUMBERS - 3);
    const float8 window = 1.0f - distance * distance * (1.0f / 25);
    const float8 weights =
        native_divide(window * window * window * (float8)(-1, 1, -1, 1, -1, 1, -1, 1), distance);
    return weights * native_recip(sum_of(weights));
}

// Eight rows of eight from `from` in `in`.
INLINE void interpolate_block(float8* block, Plane in, float2 from) {
    const float2 whole = floor(from);
    const int x = whole.x, y = whole.y;
    if (from.x == whole.x && from.y == whole.y) return load_block(block, in, x, y);
    float wx[8], wy[8];
    vstore8(sinc_weights(from.x - whole.x), 0, wx);
    vstore8(sinc_weights(from.y - whole.y), 0, wy);
    FOR_BLOCK_ROWS block[row] = 0.0f;
    UNROLL
    for (int line = 0; line < 15; ++line) {
        const float16 s = (float16)(load_row(in, x - 3, y + line - 3), load_row(in, x + 5, y + line - 3));
        const float8 across = wx[0] * s.s01234567 + wx[1] * s.s12345678 + wx[2] * s.s23456789 +
                              wx[3] * s.s3456789a + wx[4] * s.s456789ab + wx[5] * s.s56789abc +
                              wx[6] * s.s6789abcd + wx[7] * s.s789abcde;
        FOR_BLOCK_ROWS if (line >= row && line < row + 8) block[row] += wy[line - row] * across;
    }
}
