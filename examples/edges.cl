// Sobel's edge detector on luma; follow it with `adjust saturation=0` to drop the colour. A window stage in
// plain scalar code.
//
// clumen: window pixels=luma radius=1
// clumen: param name=gain default=1 min=0 max=16 help="Brightness of the edges"

float edges(PixelWindow in, Pixel at, float gain) {
    const float rising = TAP(in, 1, -1) - TAP(in, -1, 1), falling = TAP(in, 1, 1) - TAP(in, -1, -1);
    const float across = falling + rising + 2 * (TAP(in, 1, 0) - TAP(in, -1, 0));
    const float down = falling - rising + 2 * (TAP(in, 0, 1) - TAP(in, 0, -1));
    return 0.25f * gain * sqrt(across * across + down * down);
}
