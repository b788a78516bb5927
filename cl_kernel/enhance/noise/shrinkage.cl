// Shrinks the spectra of overlapping blocks, and averages what comes back. A coefficient is kept as far as it
// and its eight neighbours in frequency stand above the noise, since detail comes in clusters and noise does
// not.
//
// GUIDED: detail is judged from an earlier result, and the gain is Wiener's. Else it is judged from the noisy
// block, and the gain is a soft threshold. VARYING: a plane says what share of the variance each place has.
#include "enhance/noise/dct.cl"

// A group lays this many blocks edge to edge, at each of several shifts. All shifts cover the tile.
#define BLOCKS (BLOCKS_ACROSS * BLOCKS_DOWN)
#define PITCH (8 * BLOCKS_ACROSS)
#define TILE_WIDTH (PITCH - 8)
#define TILE_HEIGHT (8 * BLOCKS_DOWN - 8)
// What overhangs either side lands in the eight spare floats between rows. Each row of blocks starts one
// further on, and so in other banks of a GPU's local memory.
#define TILE_INDEX(x, y) (8 + (y)*PITCH + ((y) >> 3) + (x))
#define TILE_FLOATS (TILE_INDEX(0, TILE_HEIGHT) + 7 & -8)
// A lone work-item takes all shifts of one row of blocks together, while it is in the cache.
#define BAND (GROUP_SIZE == 1 ? BLOCKS_ACROSS : BLOCKS)

// A block counts less at its edges, which hides them: the fourth root of a half sine.
#define TAPER 0.665f, 0.863f, 0.955f, 0.995f, 0.995f, 0.955f, 0.863f, 0.665f

// Each coefficient's square, plus `side` times those of its neighbours along each axis.
INLINE void local_energy(float8* energy, const float8* spectrum, float side) {
    float8 across[8];
    FOR_BLOCK_ROWS across[row] = spectrum[row] * spectrum[row];
    across[0].s0 = across[0].s1 + across[1].s0;  // The mean says nothing of detail.
    FOR_BLOCK_ROWS across[row] += side * (across[row].s10123456 + across[row].s12345676);
    FOR_BLOCK_ROWS energy[row] =
        across[row] + side * (across[reflect(row - 1, 8)] + across[reflect(row + 1, 8)]);
}

// Returns the block's weight: the less noise it lets through, the more.
INLINE float attenuate(float8* spectrum, const float8* energy, float scale) {
    float8 passed = 0.0f;
    FOR_BLOCK_ROWS {
        const float8 ratio = energy[row] * scale;
        float8 gain = 1.0f - native_recip(1.0f + (GUIDED ? ratio : ratio * ratio * ratio));
        if (row == 0) gain.s0 = 1.0f;
        spectrum[row] *= gain;
        passed += gain * gain;
    }
    return GUIDED ? native_recip(sum_of(passed) + 0.4f) : native_rsqrt(sum_of(passed) + 0.4f);
}

// From the centres of the quarters of the block at (x, y) of `in`. It leans to the noisiest, which shows
// most.
INLINE float variance_of_block(Plane variance, Plane in, int x, int y) {
    const float across = (float)variance.width / in.width, down = (float)variance.height / in.height;
    const int left = (x + 1.75f) * across, right = (x + 6.25f) * across;
    const int top = (y + 1.75f) * down, bottom = (y + 6.25f) * down;
    const float a = block_sample(variance, left, top), b = block_sample(variance, right, top);
    const float c = block_sample(variance, left, bottom), d = block_sample(variance, right, bottom);
    return 0.5f * native_sqrt(a * a + b * b + c * c + d * d);
}

INLINE void add_block(local float* sums, local float* weights, const float8* block, float weight, int x,
                      int y) {
    const float taper[] = {TAPER};
    FOR_BLOCK_ROWS {
        if ((uint)(y + row) >= TILE_HEIGHT) continue;
        const int index = TILE_INDEX(x, y + row);
        const float8 share = (float8)(TAPER)*weight * taper[row];
        vstore8(vload8(0, sums + index) + share * block[row], 0, sums + index);
        vstore8(vload8(0, weights + index) + share, 0, weights + index);
    }
}

#if GROUP_SIZE == 1
#define GROUP_BARRIER()
#else
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// k.s012: for each channel, what makes an energy a ratio of signal to noise. k.s456: its neighbours' share.
// k.s3: the number of shifts, 4 or 8.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void shrink_spectra(PICTURE_ARGUMENT(in),
#if GUIDED
                                                                                   PICTURE_ARGUMENT(guide),
#endif
#if VARYING
                                                                                   PLANE_ARGUMENT(variance),
#endif
                                                                                   PICTURE_ARGUMENT(out),
                                                                                   float8 k) {
    local float sums[TILE_FLOATS], weights[TILE_FLOATS];
    const int item = get_local_id(0), channel = get_group_id(2);
    const int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
    const Plane in = CHANNEL(in, channel), out = CHANNEL(out, channel);
    if (left >= in.width || top >= in.height) return;
    const float scale = of_channel(k.lo, channel), side = of_channel(k.hi, channel);
    const int step = 8 / (int)k.s3;

    for (int index = item; index < TILE_FLOATS; index += GROUP_SIZE) sums[index] = weights[index] = 0.0f;
    GROUP_BARRIER();
    for (int band = 0; band < BLOCKS; band += BAND) {
        // Shifts of (n, 3n) are spread evenly, and share no edge.
        for (int shift = 0; shift < 8; shift += step) {
            for (int index = band + item; index < band + BAND; index += GROUP_SIZE) {
                const int tx = index % BLOCKS_ACROSS * 8 + shift - 8, x = left + tx;
                const int ty = index / BLOCKS_ACROSS * 8 + (3 * shift & 7) - 8, y = top + ty;
                if (tx == -8 || ty == -8 || x >= in.width || y >= in.height) continue;
#if VARYING
                const float certainty = native_recip(variance_of_block(PLANE(variance), in, x, y));
#else
                const float certainty = 1.0f;
#endif
                float8 block[8], energy[8];
#if GUIDED
                load_block(block, CHANNEL(guide, channel), x, y);
                dct(block);
                local_energy(energy, block, side);
#endif
                load_block(block, in, x, y);
                dct(block);
                if (!GUIDED) local_energy(energy, block, side);
                const float weight = attenuate(block, energy, scale * certainty);
                inverse_dct(block);
                add_block(sums, weights, block, weight * certainty, tx, ty);
            }
            GROUP_BARRIER();
        }
    }

    for (int run = item; run < TILE_HEIGHT * (TILE_WIDTH / 8); run += GROUP_SIZE) {
        const int tx = run % (TILE_WIDTH / 8) * 8, ty = run / (TILE_WIDTH / 8), index = TILE_INDEX(tx, ty);
        if (left + tx < in.width && top + ty < in.height)
            vstore8(native_divide(vload8(0, sums + index), vload8(0, weights + index)), 0,
                    place_in(out, left + tx, top + ty));
    }
}
