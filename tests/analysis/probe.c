/* An analyser that finds the bounds of what is bright. Its options make it misbehave, and it claims the
 * version in PROBE_VERSION. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-*) */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <clumen/clumen_analyzer.h>

static const char* create(const char* options, void** state) {
    if (strcmp(options, "refuse") == 0) return "no model";
    *state = strdup(options);
    return NULL;
}

static const char* analyze(void* options, const clumen_analysis* in) {
    int left = in->width;
    int top = in->height;
    int right = 0;
    int bottom = 0;
    if (strcmp(options, "fail") == 0 && in->frame == 1) return "out of luck";
    /* For as long as the test leaves the file there. */
    if (strncmp(options, "until ", 6) == 0)
        while (access((const char*)options + 6, F_OK) == 0) nanosleep(&(struct timespec){0, 1000000}, NULL);
    for (int y = 0; y < in->height; ++y) {
        for (int x = 0; x < in->width; ++x) {
            if (in->rgb[y * in->stride + 3 * (size_t)x] < 128) continue;
            if (x < left) left = x;
            if (y < top) top = y;
            if (x >= right) right = x + 1;
            bottom = y + 1;
        }
    }
    if (right > 0) in->report(in, &(clumen_region){"spot", left, top, right - left, bottom - top, 0.75});
    return NULL;
}

const clumen_analyzer* clumen_analyzer_entry(void) {
    static clumen_analyzer analyzer = {0, create, free, analyze};
    const char* version = getenv("PROBE_VERSION");
    analyzer.version = version ? (uint32_t)strtoul(version, NULL, 10) : CLUMEN_ANALYZER_VERSION;
    return &analyzer;
}
