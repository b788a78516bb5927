// Twists the middle of the picture. A warp stage: it says where each output pixel comes from.
//
// clumen: warp
// clumen: param name=angle default=120 min=-720 max=720 help="The turn at the centre, in degrees"

float2 swirl(float2 place, float2 size, float angle) {
    const float2 centre = 0.5f * (size - 1), offset = place - centre;
    const float inside = max(1 - length(offset) / min(centre.x, centre.y), 0.0f);
    const float turn = radians(angle) * inside * inside;
    const float c = cos(turn), s = sin(turn);
    return centre + (float2)(c * offset.x + s * offset.y, c * offset.y - s * offset.x);
}
