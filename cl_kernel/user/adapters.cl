// What a user's stage can use, and the adapters that give its function a stage's signature.
#include "core/math.cl"
#include "core/stage.cl"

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

// How far a map's result moves for one step to the right or down, whichever is more, given it at all three.
// A jump, as at a seam, is not a footprint, and would blur the pixels beside it.
INLINE floatv stretch_of(floatv2 at, floatv2 right, floatv2 down) {
    const floatv2 across = {right.x - at.x, right.y - at.y}, along = {down.x - at.x, down.y - at.y};
    const floatv stretch =
        native_sqrt(maxv(across.x * across.x + across.y * across.y, along.x * along.x + along.y * along.y));
    return stretch < 16.0f ? maxv(stretch, 1e-3f) : (floatv)1.0f;
}
