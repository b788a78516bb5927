// What a stage function sees. It is called as
//
//     result function(operands..., Here at, Coefficients k [, Table table] [, int constants...])
//
// where the result and point operands are floatv to floatv4, window and block operands are Window to Window4,
// and an operand read anywhere is a Source.
#include "core/lanes.cl"

// The samples being made, in the output plane's own coordinates. Lanes may lie past its edges.
typedef struct {
    intv x;
    int y;
    int first, step;  // x is first, first + step, ...
    int width, height;
    int site_x, site_y;  // The place in the 2x2 block. Constants, so a branch on them is free.
} Here;

typedef const float* Coefficients;
typedef global const float* Table;

// TAP(window, dx, dy) is a neighbour of the centre sample. Offsets must be constant once loops are unrolled;
// taps that are never read cost nothing. A block's taps run from (0, 0) to (1, 1).
#define WINDOW_OF(type)     \
    struct {                \
        const type* centre; \
        int pitch;          \
    }
typedef WINDOW_OF(floatv) Window;
typedef WINDOW_OF(floatv2) Window2;
typedef WINDOW_OF(floatv3) Window3;
typedef WINDOW_OF(floatv4) Window4;
#define TAP(window, dx, dy) ((window).centre[(dy) * (window).pitch + (dx)])

INLINE Here here(int first, int step, int y, int2 size, int site_x, int site_y) {
    return (Here){first + step * LANE_NUMBERS, y, first, step, size.x, size.y, site_x, site_y};
}

// For a point stage evaluated under a window, where places past the edge stand for their reflections.
INLINE Here reflected(Here at) {
    at.x = mirrorv(at.x, at.width);
    at.y = mirror_near(at.y, at.height);
    return at;
}

INLINE floatv dot3(floatv3 value, Coefficients k) {
    return value.x * k[0] + value.y * k[1] + value.z * k[2];
}
