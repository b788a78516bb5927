#include "core/stage.cl"

// Non-local means whose patch is the 2x2 block: a neighbouring block counts as far as noise alone could
// explain how its four samples differ. The four sites' calls work out the same weights, so the compiler does
// it once. k: each site's variance as a slope and an offset, scaled so that a block with no weight left is 1
// away.
// `green_x` is the top green's column.
INLINE floatv raw_denoise(Window in, Here at, Coefficients k, int radius, int green_x) {
#define SAMPLE(site, bx, by) TAP(in, 2 * (bx) + ((site)&1) - at.site_x, 2 * (by) + ((site) >> 1) - at.site_y)
    floatv precision[4];
    UNROLL
    for (int site = 0; site < 4; ++site) {
        // By its own level alone, a sample that noise has darkened would pass for a precise one.
        const floatv level = SAMPLE(site, -1, 0) + SAMPLE(site, 0, 0) + SAMPLE(site, 1, 0);
        precision[site] = native_recip(maxv(level, 0.0f) * (k[2 * site] / 3) + k[2 * site + 1]);
    }

    const int own = 2 * at.site_y + at.site_x, opposite = 3 - own;
    // Less than a like neighbour's, or the noisiest blocks would stay as specks.
    floatv total = 0.5f, change = 0.0f, opposite_change = 0.0f;
    UNROLL
    for (int by = -radius; by <= radius; ++by) {
        UNROLL
        for (int bx = -radius; bx <= radius; ++bx) {
            if ((bx == 0 && by == 0) || bx * bx + by * by > radius * radius + 1) continue;
            floatv weight = 1.0f;
            UNROLL
            for (int site = 0; site < 4; ++site) {
                const floatv difference = SAMPLE(site, bx, by) - SAMPLE(site, 0, 0);
                weight -= difference * difference * precision[site];
            }
            weight = maxv(weight, 0.0f);
            total += weight;
            change += weight * (SAMPLE(own, bx, by) - SAMPLE(own, 0, 0));
            opposite_change += weight * (SAMPLE(opposite, bx, by) - SAMPLE(opposite, 0, 0));
        }
    }
    const floatv smooth = SAMPLE(own, 0, 0) + change * native_recip(total);
    if ((at.site_x ^ at.site_y) != green_x) return smooth;
    // Smoothed apart, the two greens drift apart, which a demosaic shows as a mesh.
    const floatv gap = SAMPLE(opposite, 0, 0) + opposite_change * native_recip(total) - smooth;
    return smooth + gap * maxv(0.5f - 5.0f * gap * gap * precision[own], 0.0f);
#undef SAMPLE
}

// What is left of two blocks' greens without their mean, their slope and any imbalance between the two kinds,
// in 64ths of the model's standard deviation; and whether it counts. `green_x` is the top green's column. k:
// green's variance as a slope and an offset, and the level of saturation.
INLINE floatv2 green_deviation(Window in, Here at, Coefficients k, int green_x) {
    const floatv a = TAP(in, green_x, 0), b = TAP(in, 1 - green_x, 1);
    const floatv c = TAP(in, 2 + green_x, 0), d = TAP(in, 3 - green_x, 1);
    const floatv level = 0.25f * (a + b + c + d);
    const floatv counts = level > 0.0f && level < 0.9f * k[2] ? (floatv)1.0f : (floatv)0.0f;
    const floatv sigma = native_sqrt(maxv(level, 0.0f) * k[0] + k[1]);
    return (floatv2){counts * (0.5f / 64) * absv(a - b - c + d) * native_recip(sigma), counts};
}
