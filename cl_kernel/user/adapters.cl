// What a user's stage can use, and the adapters that give its function a stage's signature.
#include "core/math.cl"
#include "core/source.cl"
#include "core/stage.cl"
#include "core/warp.cl"

// Here, for a function of one pixel.
typedef struct {
    int x, y;
    int width, height;
    int site_x, site_y;
} Pixel;

typedef WINDOW_OF(float) PixelWindow;
typedef WINDOW_OF(float3) PixelWindow3;

// One lane of a vector, by a number that need not be constant.
#define LANE_AT(value, lane) (((float*)&(value))[lane])

#define GET_LANE_1(value, lane) LANE_AT(value, lane)
#define GET_LANE_2(value, lane) (float2)(LANE_AT((value).x, lane), LANE_AT((value).y, lane))
#define GET_LANE_3(value, lane) (float3)(GET_LANE_2(value, lane), LANE_AT((value).z, lane))

INLINE void set_lane_1(floatv* all, int lane, float one) {
    LANE_AT(*all, lane) = one;
}

INLINE void set_lane_2(floatv2* all, int lane, float2 one) {
    LANE_AT(all->x, lane) = one.x;
    LANE_AT(all->y, lane) = one.y;
}

INLINE void set_lane_3(floatv3* all, int lane, float3 one) {
    LANE_AT(all->x, lane) = one.x;
    LANE_AT(all->y, lane) = one.y;
    LANE_AT(all->z, lane) = one.z;
}

INLINE Pixel pixel_of(Here at, int lane) {
    return (Pixel){((int*)&at.x)[lane], at.y, at.width, at.height, at.site_x, at.site_y};
}

INLINE float sample_of(Source source, int x, int y) {
    const floatv value = source_value(source, (uintv)source_code(source, x, y));
    return LANE(value, 0);
}

// Copies the samples within `radius` of a pixel, which is at most 16, by rows.
#define GATHER(sample)                                                                      \
    int columns[33];                                                                        \
    for (int i = 0; i <= 2 * radius; ++i) columns[i] = mirror(at.x - radius + i, at.width); \
    for (int row = at.y - radius; row <= at.y + radius; ++row)                              \
        for (int i = 0, y = mirror(row, at.height); i <= 2 * radius; ++i) *taps++ = sample;

INLINE void gather_1(float* taps, Source a, Pixel at, int radius){GATHER(sample_of(a, columns[i], y))}

INLINE void gather_3(float3* taps, Source a, Source b, Source c, Pixel at, int radius) {
    GATHER((float3)(sample_of(a, columns[i], y), sample_of(b, columns[i], y), sample_of(c, columns[i], y)))
}

// TAP, held within the declared radius.
#define WITHIN(offset, radius) ((offset) < -(radius) ? -(radius) : (offset) > (radius) ? (radius) : (offset))
#define TAP_WITHIN(window, dx, dy, radius) \
    ((window).centre[WITHIN(dy, radius) * (window).pitch + WITHIN(dx, radius)])

// How far a map's result moves for one step. A jump, as at a seam, is no footprint, and would blur its sides.
INLINE floatv step_of(floatv from, floatv to) {
    const floatv step = absv(to - from);
    return step <= MAX_FOOTPRINT ? maxv(step, 1e-3f) : (floatv)1.0f;
}

// Where `place` leads, given a map's result there, one step to the right and one step down.
INLINE floatv4 mapped_place(floatv4 place, floatv2 to, floatv2 right, floatv2 down) {
    return (floatv4){to.x, to.y, footprint(place, step_of(to.x, right.x), step_of(to.x, down.x)),
                     footprint(place, step_of(to.y, right.y), step_of(to.y, down.y))};
}
