/* The simplest white balance, exposure and focus that work, as a vendor's algorithm:
 *
 *     cc -shared -fPIC simple.c $(pkg-config --cflags clumen) -o simple.so
 *     clumen run -i sim:light=-3 --frames 30 -o out.y4m \
 *         -p 'isp exposure.algorithm=simple.so exposure.algorithm-options=0.25'
 *
 * The options are the mean level to aim at. */
#include <math.h>
#include <stdlib.h>

#include <clumen/clumen_control.h>

enum { SWEEP_FRAMES = 32 };

typedef struct {
    double target;
    double best_sharpness;
    double best_position;
} State;

static void* create(const char* options) {
    char* end = NULL;
    const double target = *options ? strtod(options, &end) : 0.18;
    if ((end && *end) || !(target > 0 && target < 1)) return NULL;
    State* state = calloc(1, sizeof(State));
    if (state) state->target = target;
    return state;
}

static clumen_zone whole_picture(const clumen_control_input* in) {
    clumen_zone mean = {0};
    for (int i = 0; i < in->columns * in->rows; ++i) {
        const clumen_zone* zone = &in->zones[i];
        mean.red += zone->area * zone->red;
        mean.green += zone->area * zone->green;
        mean.blue += zone->area * zone->blue;
        mean.sharpness += zone->area * zone->sharpness;
    }
    return mean;
}

/* Grey world. */
static int white_balance(void* state, const clumen_control_input* in, clumen_control_result* out) {
    const clumen_zone mean = whole_picture(in);
    (void)state;
    if (mean.red <= 0 || mean.green <= 0 || mean.blue <= 0) return 0; /* The gains stay as they were. */
    out->red_gain = mean.green / mean.red;
    out->blue_gain = mean.green / mean.blue;
    return 0;
}

static int exposure(void* state, const clumen_control_input* in, clumen_control_result* out) {
    const double level = whole_picture(in).green;
    if (level <= 0) return 0;
    const double change = ((const State*)state)->target / level;
    if (isnan(in->most.exposure) || isnan(in->most.gain)) {
        out->digital_gain = change;
        return 0;
    }
    /* From what the measured frame had, and not the last request, which may not have landed. */
    const double wanted = change * in->measured.exposure * in->measured.gain;
    double time = wanted / in->least.gain;
    if (time > in->most.exposure) time = in->most.exposure;
    out->request.exposure = time;
    out->request.gain = wanted / time;
    return 0;
}

/* One sweep, and then the best place seen. */
static int focus(void* opaque, const clumen_control_input* in, clumen_control_result* out) {
    State* state = opaque;
    const clumen_zone mean = whole_picture(in);
    const double sharpness = mean.green > 0 ? mean.sharpness / (mean.green * mean.green) : 0;
    if (sharpness > state->best_sharpness) {
        state->best_sharpness = sharpness;
        state->best_position = in->measured.focus;
    }
    out->request.focus = in->frame <= SWEEP_FRAMES ? (double)in->frame / SWEEP_FRAMES : state->best_position;
    return 0;
}

const clumen_control_algorithm* clumen_control_entry(void) {
    static const clumen_control_algorithm algorithm = {CLUMEN_CONTROL_VERSION, create,   free,
                                                       white_balance,          exposure, focus};
    return &algorithm;
}
