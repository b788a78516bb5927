#include "core/source.cl"
#include "core/stage.cl"

// The mean of four samples, on a grid with one sample to a block.
INLINE floatv thumbnail_halve(Source in, Here at, Coefficients k) {
    const int x = 2 * at.first, y = 2 * at.y;
#if ON_CPU
    if (USUALLY(x + 2 * LANES <= in.width && y + 1 < in.height))
        return 0.25f * (source_site(in, x, 2, 0, y) + source_site(in, x, 2, 1, y) +
                        source_site(in, x, 2, 0, y + 1) + source_site(in, x, 2, 1, y + 1));
#endif
    return 0.25f * (source_mirrored(in, x, 2, y) + source_mirrored(in, x + 1, 2, y) +
                    source_mirrored(in, x, 2, y + 1) + source_mirrored(in, x + 1, 2, y + 1));
}
