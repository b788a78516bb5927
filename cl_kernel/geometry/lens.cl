// From rays to pixels. modules/lens/lens.h gives the axes and the models.
#include "core/stage.cl"
#include "geometry/angles.cl"

#define LENS_COEFFICIENTS 28
#define CAMERA_COEFFICIENTS (9 + LENS_COEFFICIENTS)

typedef struct {
    floatv x, y;   // In the frame. Finite and smooth a little way past what is seen.
    floatv angle;  // From the lens's axis, in radians.
    intv seen;     // A comparison's result: the ray is within the field of view and lands in the picture.
} LensPlace;

// k: a matrix, by rows.
INLINE floatv3 turned(floatv3 ray, Coefficients k) {
    return (floatv3){dot3(ray, k), dot3(ray, k + 3), dot3(ray, k + 6)};
}

INLINE floatv2 bend_pinhole(floatv3 ray, floatv across, Coefficients d) {
    const floatv inverse = 1.0f / maxv(ray.z, 0.01f * across + FLT_MIN);
    const floatv x = ray.x * inverse, y = ray.y * inverse, r2 = x * x + y * y;
    const floatv radial =
        (1.0f + r2 * (d[0] + r2 * (d[1] + r2 * d[4]))) / (1.0f + r2 * (d[5] + r2 * (d[6] + r2 * d[7])));
    const floatv both = radial + 2.0f * (d[2] * y + d[3] * x);
    const floatv u = x * both + r2 * (d[3] + d[8] + r2 * d[9]);
    const floatv v = y * both + r2 * (d[2] + d[10] + r2 * d[11]);
    const floatv tilt = 1.0f / (1.0f + d[12] * u + d[13] * v);
    return (floatv2){u * tilt, v * tilt};
}

INLINE floatv fisheye_radius(floatv angle, Coefficients d) {
    const floatv a2 = angle * angle;
    return angle * (1.0f + a2 * (d[0] + a2 * (d[1] + a2 * (d[2] + a2 * d[3]))));
}

INLINE floatv ocam_radius(floatv angle, Coefficients d) {
    floatv radius = 0.0f;
    UNROLL
    for (int i = 15; i >= 0; --i) radius = radius * (angle - M_PI_2_F) + d[i];
    return radius;
}

// `ray` is in the camera's axes, of any length. k: Lens::coefficients, which are the model, the widest angle,
// two rows of an affine matrix, the picture's left, top, right and bottom edges, and the distortion.
INLINE LensPlace lens_project(floatv3 ray, Coefficients k) {
    const floatv across = native_sqrt(ray.x * ray.x + ray.y * ray.y), angle = atan2v(across, ray.z);
    floatv2 bent;
    if (k[0] == 0.0f) {
        bent = bend_pinhole(ray, across, k + 12);
    } else {
        floatv radius;
        if (k[0] == 1.0f)
            radius = fisheye_radius(angle, k + 12);
        else
            radius = ocam_radius(angle, k + 12);
        const floatv scale = radius / maxv(across, 1e-20f);
        bent = (floatv2){ray.x * scale, ray.y * scale};
    }
    const floatv x = bent.x * k[2] + bent.y * k[3] + k[4], y = bent.x * k[5] + bent.y * k[6] + k[7];
    return (LensPlace){x, y, angle, angle <= k[1] && x >= k[8] && y >= k[9] && x <= k[10] && y <= k[11]};
}

// `direction` is in the rig's axes. k: Camera::coefficients.
INLINE LensPlace camera_project(floatv3 direction, Coefficients k) {
    return lens_project(turned(direction, k), k + 9);
}
