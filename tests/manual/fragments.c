/* The manual's fragments of C, each with the surroundings that it assumes. They are compiled and linked. */
#include <clumen/clumen_c.h>

struct capture {
    void* start;
    int64_t time;
};

int wrap_in_c(clumen_pipeline* pipeline, struct capture* buffer, void (*requeue)(void*),
              int (*report)(const char*)) {
#include "wrap-in-c.inc"
    return status;
}
