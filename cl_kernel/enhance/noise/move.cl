// Fetches each block's history from where the block was.
#include "enhance/noise/interpolate.cl"

// The mean of a block's vector and those around it that agree with it, each as far as it is precise. Errors
// of a twentieth of a pixel would otherwise blur the history as they add up.
INLINE float2 agreed_motion(Plane across, Plane down, Plane precision, int x, int y) {
    const float2 own = (float2)(*place_in(across, x, y), *place_in(down, x, y));
    // Of the squared distance between vectors. A block with little detail takes its neighbours' word.
    const float tolerance = 0.1f + 40.0f * native_recip(*place_in(precision, x, y) + 1.0f);
    float2 sum = 0.0f;
    float total = 1e-9f;
    for (int j = max(y - 2, 0); j < min(y + 3, across.height); ++j) {
        for (int i = max(x - 2, 0); i < min(x + 3, across.width); ++i) {
            const float2 apart = (float2)(*place_in(across, i, j), *place_in(down, i, j)) - own;
            const float agreement = tolerance - apart.x * apart.x - apart.y * apart.y;
            const float weight = agreement > 0.0f ? agreement / tolerance * *place_in(precision, i, j) : 0.0f;
            sum += weight * apart;
            total += weight;
        }
    }
    // A fraction that noise can explain is dropped, so that a still scene is never resampled.
    const float2 mean = own + sum / total, whole = floor(mean + 0.5f), fraction = mean - whole;
    return (fraction.x * fraction.x + fraction.y * fraction.y) * total > 40.0f ? mean : whole;
}

// The variance has a sample for each 2x2 pixels. What comes from outside the frame has no history.
INLINE void move_variance(Plane in, Plane out, int2 block, float2 motion) {
    // Resampling loses a little of the finest detail, so such history is trusted less.
    const float2 fraction = motion - floor(motion), loss = 0.09f * fraction * (1.0f - fraction);
    const int2 shift = convert_int2(floor(0.5f * motion + 0.5f));
    for (int y = 4 * block.y; y < min(4 * block.y + 4, out.height); ++y) {
        for (int x = 4 * block.x; x < 4 * block.x + 4; ++x) {
            const int2 from = (int2)(x, y) + shift;
            const bool inside = (uint)from.x < (uint)in.width && (uint)from.y < (uint)in.height;
            *place_in(out, x, y) = inside ? *place_in(in, from.x, from.y) + loss.x + loss.y : 1e3f;
        }
    }
}

// k: whether chroma is subsampled across, and down.
kernel void move_blocks(PICTURE_ARGUMENT(in), PLANE_ARGUMENT(variance), PLANE_ARGUMENT(motion_x),
                        PLANE_ARGUMENT(motion_y), PLANE_ARGUMENT(precision), PICTURE_ARGUMENT(out),
                        PLANE_ARGUMENT(moved_variance), float2 k) {
    const int x = get_global_id(0), y = get_global_id(1), channel = get_global_id(2);
    if (x >= PLANE(motion_x).width || y >= PLANE(motion_x).height) return;
    const float2 motion = agreed_motion(PLANE(motion_x), PLANE(motion_y), PLANE(precision), x, y);
    if (channel == 0) move_variance(PLANE(variance), PLANE(moved_variance), (int2)(x, y), motion);

    const int width = channel > 0 && k.x != 0.0f ? 4 : 8, height = channel > 0 && k.y != 0.0f ? 4 : 8;
    const Plane out = CHANNEL(out, channel);
    float8 block[8];
    interpolate_block(block, CHANNEL(in, channel),
                      ((float2)(x, y) + 0.125f * motion) * (float2)(width, height));
    FOR_BLOCK_ROWS {
        if (row >= height || y * height + row >= out.height) continue;
        global float* place = place_in(out, x * width, y * height + row);
        vstore4(block[row].lo, 0, place);
        if (width == 8) vstore4(block[row].hi, 1, place);
    }
}
