// Blocks of 8x8 samples, as eight rows of eight. A CPU holds a row in a register, and a GPU's work-item the
// whole block in 64, so one source suits both. LANES is 8 on every device.
#include "core/words.cl"

typedef struct {
    global float* data;
    int pitch, width, height;
} Plane;

// A kernel's arguments for a plane, or for each of a picture's CHANNELS, and the way to them.
#define PLANE_ARGUMENT(name) global float *name##_data, int4 name##_shape
#define PLANE(name) ((Plane){name##_data, name##_shape.x, name##_shape.y, name##_shape.z})
#if CHANNELS == 1
#define PICTURE_ARGUMENT(name) PLANE_ARGUMENT(name##0)
#define CHANNEL(name, index) PLANE(name##0)
#else
#define PICTURE_ARGUMENT(name) PLANE_ARGUMENT(name##0), PLANE_ARGUMENT(name##1), PLANE_ARGUMENT(name##2)
#define CHANNEL(name, index) ((index) == 0 ? PLANE(name##0) : (index) == 1 ? PLANE(name##1) : PLANE(name##2))
#endif

#define FOR_BLOCK_ROWS \
    UNROLL             \
    for (int row = 0; row < 8; ++row)

INLINE float of_channel(float4 values, int channel) {
    return channel == 0 ? values.x : channel == 1 ? values.y : values.z;
}

INLINE float sum_of(float8 row) {
    const float4 four = row.lo + row.hi;
    const float2 two = four.lo + four.hi;
    return two.x + two.y;
}

// As `mirror`, but for one reflection only, which takes no branch.
INLINE int reflect(int index, int size) {
    index = index < 0 ? -index : index;
    index = index < size ? index : 2 * size - 2 - index;
    return index > 0 ? index : 0;
}

INLINE global float* place_in(Plane plane, int x, int y) {
    return plane.data + (y * plane.pitch + x);
}

INLINE float block_sample(Plane plane, int x, int y) {
    return *place_in(plane, reflect(x, plane.width), reflect(y, plane.height));
}

RARE float8 reflected_row(Plane plane, int x, int y) {
#define ONE(lane) block_sample(plane, x + LANE_INDEX(lane), y)
    return (float8)(EACH_LANE(ONE));
#undef ONE
}

// Both of these take any place.
INLINE float8 load_row(Plane plane, int x, int y) {
    if (ON_CPU && USUALLY(x >= 0 && x + 8 <= plane.width))
        return vload8(0, place_in(plane, x, reflect(y, plane.height)));
    return reflected_row(plane, x, y);
}

INLINE void load_block(float8* block, Plane plane, int x, int y) {
    if (ON_CPU && USUALLY(x >= 0 && y >= 0 && x + 8 <= plane.width && y + 8 <= plane.height)) {
        FOR_BLOCK_ROWS block[row] = vload8(0, place_in(plane, x, y) + row * plane.pitch);
    } else {
        FOR_BLOCK_ROWS block[row] = load_row(plane, x, y + row);
    }
}
