/* An algorithm that misbehaves as its options say, and claims the version in FAULTY_VERSION. */
#include <stdlib.h>
#include <string.h>

#include <clumen/clumen_control.h>

typedef struct {
    int fails;
    int negative;
    int calls;
} State;

static void* create(const char* options) {
    State* state = calloc(1, sizeof(State));
    if (state) *state = (State){strcmp(options, "fail") == 0, strcmp(options, "negative") == 0, 0};
    return state;
}

/* Each gain counts the calls that its state has seen. */
static int step(void* opaque, const clumen_control_input* in, clumen_control_result* out) {
    State* state = opaque;
    out->red_gain = out->digital_gain = state->negative ? -1 : ++state->calls;
    out->request.exposure = out->request.gain = 1e9;
    return state->fails && in->frame == 1 ? 7 : 0;
}

const clumen_control_algorithm* clumen_control_entry(void) {
    static clumen_control_algorithm algorithm = {0, create, free, step, step, NULL};
    const char* version = getenv("FAULTY_VERSION");
    algorithm.version = version ? (uint32_t)strtoul(version, NULL, 10) : CLUMEN_CONTROL_VERSION;
    return &algorithm;
}
