// From a place in the steadied picture to where the camera recorded it. `Optics::places` is the host's twin.
#include "geometry/lens.cl"

// Where each part of Optics::coefficients starts.
#define FRAMING 0
#define CAMERA 3
#define CORRECTION 7
#define ROW 16
#define SWEEP 19
#define RAY_DEPTH 31
#define LENS 36

INLINE floatv2 landing(floatv3 ray, Coefficients k, int calibrated) {
    if (calibrated) {
        const LensPlace seen = lens_project(ray, k + LENS);
        return (floatv2){seen.x, seen.y};
    }
    const floatv inverse = 1.0f / ray.z;
    return (floatv2){ray.x * inverse * k[CAMERA] + k[CAMERA + 2],
                     ray.y * inverse * k[CAMERA + 1] + k[CAMERA + 3]};
}

INLINE floatv quartic(floatv x, Coefficients k) {
    return x * (k[0] + x * (k[1] + x * (k[2] + x * k[3])));
}

// Where `ray` lands once the camera has turned as far as it had when it read the row of `guess`.
INLINE floatv2 swept(floatv3 ray, floatv2 guess, Coefficients k, int calibrated) {
    const floatv row = clampv(guess.x * k[ROW] + guess.y * k[ROW + 1] + k[ROW + 2], -1.25f, 1.25f);
    const floatv3 w = {quartic(row, k + SWEEP), quartic(row, k + SWEEP + 4), quartic(row, k + SWEEP + 8)};
    return landing((floatv3){ray.x + w.y * ray.z - w.z * ray.y, ray.y + w.z * ray.x - w.x * ray.z,
                             ray.z + w.x * ray.y - w.y * ray.x},
                   k, calibrated);
}

INLINE floatv4 stabilize(floatv4 place, Here at, Coefficients k, int calibrated, int sweeps) {
    const floatv x = place.x * k[FRAMING] + k[FRAMING + 1], y = place.y * k[FRAMING] + k[FRAMING + 2];
    floatv3 ray = {(x - k[CAMERA + 2]) * (1.0f / k[CAMERA]), (y - k[CAMERA + 3]) * (1.0f / k[CAMERA + 1]),
                   (floatv)1.0f};
    floatv2 misfit = {(floatv)0.0f, (floatv)0.0f};
    if (calibrated) {
        ray.z += quartic(minv(ray.x * ray.x + ray.y * ray.y, k[RAY_DEPTH + 4]), k + RAY_DEPTH);
        const floatv2 back = landing(ray, k, calibrated);
        misfit = (floatv2){x - back.x, y - back.y};
    }
    ray = turned(ray, k + CORRECTION);
    floatv2 to = landing(ray, k, calibrated);
    // Two rounds, which Mesa 25 gets wrong as a loop.
    if (sweeps) to = swept(ray, swept(ray, to, k, calibrated), k, calibrated);
    return (floatv4){to.x + misfit.x, to.y + misfit.y, place.z * k[FRAMING], place.w * k[FRAMING]};
}
