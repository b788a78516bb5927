#include "core/stage.cl"

// Non-local means whose patch is the 2x2 block: a neighbouring block counts as far as noise alone could
// explain how its four samples differ. The four sites' calls work out the same weights, so the compiler does
// it once. k: each site's variance as a slope and an offset, scaled so that a block with no weight left is 1
// away.
INLINE floatv raw_denoise(Window in, Here at, Coefficients k, int radius) {
#define SAMPLE(site, bx, by) TAP(in, 2 * (bx) + ((site)&1) - at.site_x, 2 * (by) + ((site) >> 1) - at.site_y)
    floatv precision[4];
    UNROLL
    for (int site = 0; site < 4; ++site)
        precision[site] = native_recip(maxv(SAMPLE(site, 0, 0), 0.0f) * k[2 * site] + k[2 * site + 1]);

    const int own = 2 * at.site_y + at.site_x;
    // A neighbour that differs only by noise has about this weight.
    floatv total = 0.75f, change = 0.0f;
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
        }
    }
    return SAMPLE(own, 0, 0) + change * native_recip(total);
#undef SAMPLE
}
