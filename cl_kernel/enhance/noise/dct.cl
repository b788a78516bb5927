// The orthonormal 8x8 DCT, which leaves white noise white and of the same variance.
#include "enhance/noise/block.cl"

// cos(n pi / 16) / 2.
#define C1 0.49039264f
#define C2 0.46193977f
#define C3 0.41573481f
#define C4 0.35355339f
#define C5 0.27778512f
#define C6 0.19134172f
#define C7 0.09754516f

// This part of the transform is its own inverse.
INLINE floatv4 odd_part(float8 a, float8 b, float8 c, float8 d) {
    return (floatv4){C1 * a + C3 * b + C5 * c + C7 * d, C3 * a - C7 * b - C1 * c - C5 * d,
                     C5 * a - C1 * b + C7 * c + C3 * d, C7 * a - C5 * b + C3 * c - C1 * d};
}

INLINE void dct_columns(float8* r) {
    const float8 a = r[0] + r[7], b = r[1] + r[6], c = r[2] + r[5], d = r[3] + r[4];
    const floatv4 odd = odd_part(r[0] - r[7], r[1] - r[6], r[2] - r[5], r[3] - r[4]);
    const float8 outer = C4 * (a + d);
    r[0] = outer + C4 * (b + c);
    r[4] = outer - C4 * (b + c);
    r[2] = C2 * (a - d) + C6 * (b - c);
    r[6] = C6 * (a - d) - C2 * (b - c);
    r[1] = odd.x, r[3] = odd.y, r[5] = odd.z, r[7] = odd.w;
}

INLINE void inverse_dct_columns(float8* r) {
    const float8 mean = C4 * r[0], outer = mean + C4 * r[4], inner = mean - C4 * r[4];
    const float8 wide = C2 * r[2] + C6 * r[6], narrow = C6 * r[2] - C2 * r[6];
    const floatv4 odd = odd_part(r[1], r[3], r[5], r[7]);
    r[0] = outer + wide + odd.x, r[7] = outer + wide - odd.x;
    r[1] = inner + narrow + odd.y, r[6] = inner + narrow - odd.y;
    r[2] = inner - narrow + odd.z, r[5] = inner - narrow - odd.z;
    r[3] = outer - wide + odd.w, r[4] = outer - wide - odd.w;
}

// 24 shuffles on a CPU, and nothing at all on a GPU.
INLINE void transpose(float8* r) {
    float8 pairs[8], fours[8];
    FOR_BLOCK_ROWS {
        const float16 two = (float16)(r[row & 6], r[row | 1]);
        pairs[row] = row & 1 ? two.s2a3b6e7f : two.s08194c5d;
    }
    FOR_BLOCK_ROWS {
        const int first = (row & 4) + (row >> 1 & 1);
        const float16 two = (float16)(pairs[first], pairs[first + 2]);
        fours[row] = row & 1 ? two.s23ab67ef : two.s018945cd;
    }
    FOR_BLOCK_ROWS {
        const float16 two = (float16)(fours[row & 3], fours[row | 4]);
        r[row] = row & 4 ? two.s4567cdef : two.s012389ab;
    }
}

// The spectrum is transposed: its rows go by horizontal frequency.
INLINE void dct(float8* block) {
    dct_columns(block);
    transpose(block);
    dct_columns(block);
}

INLINE void inverse_dct(float8* block) {
    inverse_dct_columns(block);
    transpose(block);
    inverse_dct_columns(block);
}
