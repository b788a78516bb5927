// What the host needs of each block to tell noise from detail.
#include "enhance/noise/dct.cl"

// The root of a mean square, in 16 bits that span two whites.
INLINE ulong packed_level(float8 squares, int count) {
    const float level = sqrt(sum_of(squares) / count) * 32768.0f;
    return level < 65535.0f ? (ulong)(level + 0.5f) : 65535;
}

// One word for each block of each channel, as `BlockLevels` reads it. k.s012, k.s345 and k.s678 make the
// channels from the planes, whose samples are clipped if they are up to k.s9 or from k.sa.
kernel void measure_blocks(PICTURE_ARGUMENT(in), global ulong* levels, float16 k) {
    const int x = get_global_id(0), y = get_global_id(1), channel = get_global_id(2);
    const int columns = PLANE(in0).width / 8, rows = PLANE(in0).height / 8;
    if (x >= columns || y >= rows) return;
    const float4 shares = channel == 0 ? k.s0122 : channel == 1 ? k.s3455 : k.s6788;

    float8 block[8], clipped = 0.0f;
    int planes = 0;
    FOR_BLOCK_ROWS block[row] = 0.0f;
    for (int plane = 0; plane < CHANNELS; ++plane) {
        const float share = of_channel(shares, plane);
        if (share == 0.0f) continue;
        ++planes;
        const Plane in = CHANNEL(in, plane);  // Mesa 25 loses its pointer unless it has a name.
        FOR_BLOCK_ROWS {
            const float8 samples = vload8(0, place_in(in, 8 * x, 8 * y + row));
            block[row] += share * samples;
            clipped += samples <= k.s9 || samples >= k.sa ? (float8)1.0f : (float8)0.0f;
        }
    }
    dct(block);

    // Bands go by the sum of the two frequencies. They share no coefficient, so a block that is chosen for
    // being flat still has its fair share of noise in the other two.
    float8 detail = 0.0f, middle = 0.0f, high = 0.0f;
    FOR_BLOCK_ROWS {
        const int8 frequency = LANE_NUMBERS + row, is_middle = frequency == 3 || frequency == 5;
        const float8 squares = block[row] * block[row];
        detail += frequency > 0 && frequency < 8 && !is_middle ? squares : (float8)0.0f;
        middle += is_middle ? squares : (float8)0.0f;
        high += frequency >= 8 ? squares : (float8)0.0f;
    }
    // Ranges are given for the first plane; YUV's chroma is never near them.
    const ulong count = k.s1 == 0.0f && channel > 0 ? 0 : (ulong)(sum_of(clipped) / planes);
    levels[(channel * rows + y) * columns + x] = packed_level(detail, 25) | packed_level(middle, 10) << 16 |
                                                 packed_level(high, 28) << 32 | count << 48;
}
