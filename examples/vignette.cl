// Darkens the corners. A point stage on lanes, which runs at the speed of a built-in one.
//
// clumen: point pixels=rgb
// clumen: param name=strength default=0.5 min=0 max=1 help="How dark the corners get"

INLINE floatv3 vignette(floatv3 in, Here at, float strength) {
    const float2 centre = 0.5f * (float2)(at.width - 1, at.height - 1);
    const floatv dx = to_floatv(at.x) - centre.x;
    const float dy = at.y - centre.y;
    const float falloff = strength / (centre.x * centre.x + centre.y * centre.y);
    const floatv gain = (1.0f - falloff * dy * dy) - falloff * dx * dx;
    return (floatv3){in.x * gain, in.y * gain, in.z * gain};
}
