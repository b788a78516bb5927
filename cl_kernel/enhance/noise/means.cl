// The means of small rectangles. Unlike the planner's own halvings, it is one program for every level.
#include "enhance/noise/block.cl"

INLINE float8 pair_sums(float8 left, float8 right) {
    const float16 both = (float16)(left, right);
    return both.even + both.odd;
}

// A work-item makes eight. k: a rectangle's width and height, 2 or 4, in the first channel and in the others.
kernel void average_rectangles(PICTURE_ARGUMENT(in), PICTURE_ARGUMENT(out), float4 k) {
    const int channel = get_global_id(2), x = 8 * get_global_id(0), y = get_global_id(1);
    const Plane in = CHANNEL(in, channel), out = CHANNEL(out, channel);
    if (x >= out.width || y >= out.height) return;
    const int width = channel == 0 ? k.x : k.z, height = channel == 0 ? k.y : k.w;

    float8 parts[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int row = y * height; row < (y + 1) * height; ++row) {
        UNROLL
        for (int part = 0; part < 4; ++part)
            if (part < width) parts[part] += load_row(in, x * width + 8 * part, row);
    }
    float8 sums = pair_sums(parts[0], parts[1]);
    if (width == 4) sums = pair_sums(sums, pair_sums(parts[2], parts[3]));
    vstore8(sums * (1.0f / (width * height)), 0, place_in(out, x, y));
}
