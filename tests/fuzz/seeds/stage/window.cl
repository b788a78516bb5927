// clumen: window pixels=luma radius=2 function=f
// clumen: param name=gain default=1 min=0 max=16 help="A gain"
// clumen: tune name=N values=1,2
#include "core/color.cl"
#ifndef K
#define K 2 /* two */
#endif
typedef struct {
    float a;
} T;
float f(PixelWindow in, Pixel at, float gain) {
    return K * gain * TAP(in, 1, -1);
}
