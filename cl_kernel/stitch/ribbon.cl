// The ribbon: every seam pulled straight, end to end, with its first camera's side below. Bands are blended
// there. Its grids have one sample to a block, and a seam's part is a whole number of runs wide.
#include "stitch/layout.cl"

#define RIBBON_ROWS 32
#define RIBBON_STEP DEGREES(360.0f / 256.0f)
#define RIBBON_MIDDLE (0.5f * (RIBBON_ROWS - 1))

INLINE global const Seam* seam_at(global const Layout* layout, int column) {
    int index = 0;
    while (index + 1 < layout->seam_count && column >= seam_of(layout, index + 1)->first_column) ++index;
    return seam_of(layout, index);
}

INLINE float middle_column(global const Seam* seam) {
    return seam->first_column + 0.5f * (seam->columns - 1.0f);
}

// Where each sample lies for its seam's first camera, and below that for its second: x, y, the gain, and how
// far the two are to be compared there. That is only close to the seam, where they were made to agree.
INLINE floatv4 ribbon_places(Source table, Here at, Coefficients k) {
    global const Layout* layout = LAYOUT(table);
    global const Seam* seam = seam_at(layout, at.first);
    const float beyond = (at.y % RIBBON_ROWS - RIBBON_MIDDLE) * RIBBON_STEP;
    if (fabs(beyond) > DEGREES(4.0f)) return (floatv4){0.0f, 0.0f, 0.0f, 0.0f};

    const floatv2 round = sincosv((to_floatv(at.x) - middle_column(seam)) * RIBBON_STEP);
    const floatv along = atan2v(round.x, round.y);
    const floatv2 up = sincosv(course_at(seam->place, knot_at(seam, along)) + beyond);
    floatv3 direction = plus((floatv3){0.0f, 0.0f, 0.0f}, axis_of(seam, 2), up.x);
    direction = plus(plus(direction, axis_of(seam, 0), up.y * round.y), axis_of(seam, 1), up.y * round.x);
    const CameraPlace place = camera_place(layout, seam->cameras[at.y < RIBBON_ROWS ? 0 : 1], direction);
    const floatv compared = fade(DEGREES(3.0f) - place.inside, DEGREES(2.0f)) *
                            fade(absv(along) - 0.5f * KNOT_ANGLE * seam->knots, DEGREES(3.0f));
    return (floatv4){place.x, place.y, place.gain, compared};
}

INLINE floatv ribbon_coverage(Source compared, Here at, Coefficients k) {
    return minv(source_run(compared, at.first, at.step, at.y),
                source_run(compared, at.first, at.step, at.y + RIBBON_ROWS));
}

INLINE floatv ribbon_mask(Here at, Coefficients k) {
    return at.y > RIBBON_MIDDLE ? 1.0f : 0.0f;
}

// Adds what one input shows to the first camera's Y, U and V less the second's. k: the input, and the inverse
// of the factor that its planes are shrunk by.
INLINE floatv3 ribbon_add(floatv3 difference, floatv coverage, Source y, Source u, Source v, Source xs,
                          Source ys, Source gains, Source table, Here at, Coefficients k) {
    if (!any_lane(coverage > 0.0f)) return difference;
    global const Seam* seam = seam_at(LAYOUT(table), at.first);
    for (int side = 0; side < 2; ++side) {
        global const View* view = LAYOUT(table)->views + (int)seam->cameras[side];
        if (view->input != k[0]) continue;
        const int row = at.y + side * RIBBON_ROWS;
        const floatv column = (source_run(xs, at.first, at.step, row) + 0.5f) * k[1] - 0.5f;
        const floatv line = (source_run(ys, at.first, at.step, row) + 0.5f) * k[1] - 0.5f;
        const floatv gain = source_run(gains, at.first, at.step, row);
        const Source planes[] = {y, u, v};
        const floatv4 seen = sample_planes(planes, 3, column, line, 0);
        // What clips in both pictures is white in both, whatever their gains.
        const floatv luma = minv(seen.x * gain, maxv(seen.x, 1.0f));
        const floatv3 value = {luma, seen.y * gain + view->tint[0] * luma,
                               seen.z * gain + view->tint[1] * luma};
        difference = plus(difference, value, side == 0 ? 1.0f : -1.0f);
    }
    return difference;
}

// A great difference is of two different things, and to spread it would leave a halo.
INLINE floatv ribbon_limit(floatv difference, floatv coverage, Here at, Coefficients k) {
    return coverage * clampv(difference, -0.12f, 0.12f);
}
