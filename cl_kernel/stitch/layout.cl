// What the host has found for a frame, and where a direction then lies in a camera's picture. The structures
// are those of modules/stitch/layout_table.cpp. Angles are in radians.
#include "core/sample.cl"
#include "geometry/lens.cl"

#define DEGREES(angle) ((angle) * (M_PI_F / 180.0f))
#define MOST_CAMERAS 6
#define KNOT_ANGLE DEGREES(2.0f)
#define COURSE_LENGTH 182  // A knot for each angle, and one more at either end.

typedef struct {
    float geometry[CAMERA_COEFFICIENTS];
    float input;
    float pixel_angle, rim_angle;
    float least_forward;  // The cosine of an angle from the axis that is well past all that it sees.
    float dimming[3], dimming_power;  // The rig's own vignetting.
    float gain, vignetting[2];        // Logarithms to base 2.
    float tint[2], rgb_gains[3];      // One change of white balance, for YUV and for RGB.
} View;

typedef struct {
    float cameras[2];
    float axes[9];  // To its middle, along it, and across to its first camera.
    float knots;
    float first_column, columns;  // Its part of the ribbon.
    // How far across it runs, and half of each shift. `broad` is `across`, blurred.
    float place[COURSE_LENGTH], across[COURSE_LENGTH], broad[COURSE_LENGTH], along[COURSE_LENGTH];
} Seam;

typedef struct {
    float camera_count, seam_count;
    float turn[9];  // From the panorama's axes to the rig's.
    View views[MOST_CAMERAS];
} Layout;

// The seams follow the layout.
INLINE global const Seam* seam_of(global const Layout* layout, int index) {
    return (global const Seam*)(layout + 1) + index;
}

#define LAYOUT(source) ((global const Layout*)(source).data)

INLINE floatv3 axis_of(global const Seam* seam, int axis) {
    global const float* xyz = seam->axes + 3 * axis;
    return (floatv3){(floatv)xyz[0], (floatv)xyz[1], (floatv)xyz[2]};
}

INLINE floatv dot_with(floatv3 a, floatv3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE floatv3 plus(floatv3 a, floatv3 b, floatv times) {
    return (floatv3){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

// 1 up to 0, and smoothly down to 0 at `reach`.
INLINE floatv fade(floatv distance, float reach) {
    const floatv t = clampv(distance * (1.0f / reach), 0.0f, 1.0f);
    return 1.0f - t * t * (3.0f - 2.0f * t);
}

// 1 for a seam's first camera, -1 for its second, and 0 for any other.
INLINE float side_of(global const Seam* seam, int camera) {
    return seam->cameras[0] == camera ? 1.0f : seam->cameras[1] == camera ? -1.0f : 0.0f;
}

INLINE floatv floats_at(global const float* values, intv index) {
#define ONE(lane) values[LANE(index, lane)]
    return (floatv)(EACH_LANE(ONE));
#undef ONE
}

// An index into a seam's course, with a fraction.
INLINE floatv knot_at(global const Seam* seam, floatv along) {
    return clampv(along * (1.0f / KNOT_ANGLE) + 0.5f * seam->knots + 0.5f, 0.0f, seam->knots + 0.999f);
}

INLINE floatv course_at(global const float* values, floatv knot) {
    const intv whole = to_intv(knot);
    return mixv(floats_at(values, whole), floats_at(values + 1, whole), knot - to_floatv(whole));
}

// A direction in a seam's coordinates.
typedef struct {
    floatv along, beyond;  // From the seam's middle, and from its course towards its first camera.
    floatv presence;       // 1 beside the seam, and fading past its ends.
    floatv sine, cosine;   // Of the angle from its great circle.
    floatv knot;
} SeamPlace;

INLINE SeamPlace seam_place(global const Seam* seam, floatv3 direction) {
    const floatv x = dot_with(direction, axis_of(seam, 0)), y = dot_with(direction, axis_of(seam, 1));
    SeamPlace place;
    place.sine = dot_with(direction, axis_of(seam, 2));
    place.cosine = maxv(native_sqrt(x * x + y * y), 1e-3f);
    place.along = atan2v(y, x);
    place.knot = knot_at(seam, place.along);
    place.presence = fade(absv(place.along) - 0.5f * KNOT_ANGLE * seam->knots, DEGREES(12.0f));
    place.beyond = atan2v(place.sine, place.cosine) - place.presence * course_at(seam->place, place.knot);
    return place;
}

typedef struct {
    floatv x, y;    // In the camera's frame.
    floatv gain;    // For exposure and vignetting.
    floatv inside;  // How far within its picture's edge, and on its own side of its nearest seam.
    floatv owned;
} CameraPlace;

INLINE CameraPlace camera_place(global const Layout* layout, int camera, floatv3 direction) {
    floatv3 moved = direction;
    floatv owned = DEGREES(30.0f);
    for (int index = 0; index < layout->seam_count; ++index) {
        global const Seam* seam = seam_of(layout, index);
        const float side = side_of(seam, camera);
        if (side == 0.0f) continue;
        // Far on its own side, a seam neither limits a camera nor shifts it.
        if (!any_lane(side * dot_with(direction, axis_of(seam, 2)) < 0.83f)) continue;
        const SeamPlace place = seam_place(seam, direction);
        const floatv depth = side * place.beyond;
        owned = minv(owned, depth);
        if (!any_lane(absv(depth) < DEGREES(40.0f))) continue;
        // A shift's detail dies away sooner than its broad shape, so that it bends few lines.
        const floatv near = fade(absv(depth) - DEGREES(2.0f), DEGREES(14.0f));
        const floatv far = fade(absv(depth) - DEGREES(2.0f), DEGREES(38.0f));
        const floatv scale = -side * place.presence / place.cosine;
        const floatv across =
            near * course_at(seam->across, place.knot) + (far - near) * course_at(seam->broad, place.knot);
        const floatv3 pole = axis_of(seam, 2), d = direction;
        const floatv3 along = {pole.y * d.z - pole.z * d.y, pole.z * d.x - pole.x * d.z,
                               pole.x * d.y - pole.y * d.x};
        moved = plus(moved, plus(pole, direction, -place.sine), scale * across);
        moved = plus(moved, along, scale * near * course_at(seam->along, place.knot));
    }

    global const View* view = layout->views + camera;
    float k[CAMERA_COEFFICIENTS];
    UNROLL
    for (int i = 0; i < CAMERA_COEFFICIENTS; ++i) k[i] = view->geometry[i];
    const LensPlace seen = camera_project(moved, k);
    Coefficients lens = k + 9;
    const floatv to_edge =
        minv(minv(seen.x - lens[8], seen.y - lens[9]), minv(lens[10] - seen.x, lens[11] - seen.y));

    const floatv angle = minv(seen.angle, view->rim_angle), a2 = angle * angle;
    const floatv r2 = a2 / (view->rim_angle * view->rim_angle), r4 = r2 * r2, r8 = r4 * r4;
    floatv stops = view->gain + view->vignetting[0] * r4 + view->vignetting[1] * r8 * r8;
    if (view->dimming_power != 0.0f) {
        const floatv light = 1.0f + a2 * (view->dimming[0] + a2 * (view->dimming[1] + a2 * view->dimming[2]));
        stops -= view->dimming_power * log2v(maxv(light, 0.05f));
    }
    return (CameraPlace){clampv(seen.x, -1e5f, 1e5f), clampv(seen.y, -1e5f, 1e5f), exp2v(stops),
                         minv(lens[1] - seen.angle, maxv(to_edge * view->pixel_angle, -1.0f)), owned};
}
