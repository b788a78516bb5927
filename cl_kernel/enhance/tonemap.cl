// From HDR signals to light, and from light to what a standard display can show. Its white is 1. Most
// of a picture is within its gamut and under the knee, and a CPU saves a long chain of steps by asking first.
#include "color/spline.cl"
#include "core/math.cl"

// As decode_pq in core/curves.cl at a fifth of the work, and within half of a 10-bit code once it is SDR.
// k: the light of 10,000 cd/m2.
INLINE floatv pq_light(floatv value, Here at, Coefficients k) {
    const floatv v = clamp_positive(value, 0.0f, 1.0f);
    const floatv square = v * v;
    const floatv even = ((2.7268627f * square + 7.25473f) * square + 1.2133998f) * square + 0.046634793f;
    const floatv odd = (-6.6402307f * square - 3.6102965f) * square + 0.009452176f;
    const floatv sum = even * v + odd * square;
    return sum * sum * k[0];
}

// BT.2100's OOTF, from the scene's light to a display's. k: luminance weights, gamma less 1, the display's
// peak.
INLINE floatv3 hlg_light(floatv3 scene, Here at, Coefficients k) {
    const floatv gain = exp2v(k[3] * log2v(maxv(dot3(scene, k), 1e-9f))) * k[4];
    return (floatv3){scene.x * gain, scene.y * gain, scene.z * gain};
}

// Moves a colour that is outside the gamut straight towards the grey of its own luminance, which keeps its
// hue. k: luminance weights, and the share of the way from grey to the gamut's edge that colours may go.
INLINE floatv3 into_gamut(floatv3 rgb, Here at, Coefficients k) {
    const floatv least = minv(minv(rgb.x, rgb.y), rgb.z);
    if (ON_CPU && k[3] == 1.0f && !any_lane(least < 0.0f)) return rgb;
    const floatv luminance = maxv(dot3(rgb, k), 1e-20f), room = luminance * k[3];
    const floatv kept = room / maxv(luminance - least, room);
    const floatv added = luminance - luminance * kept;
    return (floatv3){rgb.x * kept + added, rgb.y * kept + added, rgb.z * kept + added};
}

INLINE floatv greatest_of(floatv3 rgb, float least) {
    return maxv(maxv(rgb.x, rgb.y), maxv(rgb.z, least));
}

// Takes the greatest channel down to `bent`, and the others by the same `gain`, which keeps the hue. What has
// to come down a long way also pales, as a lamp does to the eye.
INLINE floatv3 roll_off(floatv3 rgb, floatv bent, floatv gain) {
    const floatv lost = (1.0f - gain) * (1.0f - gain), paling = 0.7f * lost * lost;
    const floatv scale = gain - gain * paling, added = bent * paling;
    return (floatv3){rgb.x * scale + added, rgb.y * scale + added, rgb.z * scale + added};
}

// k: the knee, peak^(-1/4), then a spline in light^(-1/4).
INLINE floatv3 roll_off_by_spline(floatv3 rgb, Here at, Coefficients k) {
    const floatv most = greatest_of(rgb, k[0]);
    if (ON_CPU && !any_lane(most > k[0])) return rgb;
    const floatv place = 1.0f / native_sqrt(native_sqrt(most)), bent = spline(maxv(place, k[1]), k + 2);
    return roll_off(rgb, bent, bent / most);
}

// As `shoulder` in modules/color/shoulder.h. k: the knee, and how sharply it bends.
INLINE floatv3 roll_off_by_shoulder(floatv3 rgb, Here at, Coefficients k) {
    const floatv most = greatest_of(rgb, k[0]), over = most - k[0];
    const floatv bent = minv(k[0] + over / (1.0f + over * k[1]), 1.0f);
    return roll_off(rgb, bent, bent / most);
}

// The inverse of BT.1886's display, light^(1/2.4), within half of a 10-bit code. Roots cost less than
// logarithms.
INLINE floatv encode_bt1886(floatv light, Here at, Coefficients k) {
    const floatv x = clamp_positive(light, 0.0f, 1.0f), root = native_sqrt(x);
    return native_sqrt(root) * (0.06681107f - 1.3047103f * root) +
           (root * (1.5939766f - 0.13438438f * x) + 0.7783069f * x);
}
