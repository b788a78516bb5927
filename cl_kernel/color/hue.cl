#include "core/stage.cl"

// Which of red, green and blue is the greatest and which the least tells a colour's sector, and each sector
// has a matrix. k: U's and V's shares of R - G, G - B and B - R, then each of the matrices' four entries by
// sector.
INLINE floatv2 hue_sectors(floatv2 in, Here at, Coefficients k) {
#define BIT(n) as_intv(as_uintv(in.x* k[2 * n] + in.y * k[2 * n + 1]) >> 31 << n)
    const intv sector = BIT(0) | BIT(1) | BIT(2);
#undef BIT
    return (floatv2){in.x * pick_of_8(k + 6, sector) + in.y * pick_of_8(k + 14, sector),
                     in.x * pick_of_8(k + 22, sector) + in.y * pick_of_8(k + 30, sector)};
}
