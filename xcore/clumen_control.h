/* The interface of a vendor's own white balance, exposure or focus: a shared object, in any language, that
 * defines `clumen_control_entry`. It need not link with clumen. docs/control.md has an example. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stdint.h>

#include <clumen/base/api.h>

#ifdef __cplusplus
extern "C" {
#endif

/** clumen loads an algorithm of its own version or any earlier one, and refuses a later one.
 *
 * A new version only adds fields at the ends of `clumen_control_input`, `clumen_control_result` and
 * `clumen_control_algorithm`; no field moves or changes its meaning. clumen allocates the first two, so they
 * have every field that an algorithm knows of, and reads only as much of the third as its `version` has.
 * `clumen_zone` and `clumen_sensor_settings` lie in arrays and in other structs, so they never grow. */
#define CLUMEN_CONTROL_VERSION 1

/** Means over the sampled 2x2 blocks of one part of the picture, before any gain or shading correction. */
typedef struct clumen_zone {
    float x, y;             /**< Its centre, from 0 to 1 across and down the picture. */
    float area;             /**< Its share of all the sampled blocks, which may be 0. */
    float red, green, blue; /**< From 0 (black) to 1 (saturated). */
    float clipped;          /**< The share of its blocks that have a saturated sample. */
    float sharpness;        /**< The squared gradient of green; 0 unless `focus` has it measured. */
} clumen_zone;

/** A value that is unknown, or a control that is missing or is to be left alone, is NaN. */
typedef struct clumen_sensor_settings {
    double exposure; /**< The exposure time in seconds, which the `exposure` handler calls `time`. */
    double gain;     /**< A factor. */
    double focus;    /**< From 0 (far) to 1 (near). */
} clumen_sensor_settings;

/** It and its arrays are valid only during the call. */
typedef struct clumen_control_input {
    int64_t frame;                   /**< The frame that the result is for, from 0. */
    int64_t measured_frame;          /**< The frame of the statistics: two earlier, or 0. */
    clumen_sensor_settings current;  /**< What `frame` was taken with. */
    clumen_sensor_settings measured; /**< What `measured_frame` was taken with. */
    clumen_sensor_settings least;    /**< The camera's limits, narrowed by the user's. A file has none. */
    clumen_sensor_settings most;

    int32_t columns, rows;
    const clumen_zone* zones; /**< By rows. */
    int32_t bins;
    const double* histogram; /**< The share of the blocks whose darker green is in each bin. */
    const double* bin_edges; /**< `bins + 1` rising levels, from 0 to 1. */
} clumen_control_input;

/** Every field starts as NaN. One that is left so keeps its value from the frame before. */
typedef struct clumen_control_result {
    double red_gain, blue_gain; /**< From `white_balance`. */
    double temperature;         /**< From `white_balance`, in kelvin. Left out, it follows from the gains. */
    double digital_gain;        /**< From `exposure`, for this frame. */
    /** For the camera: `exposure` and `gain` from `exposure`, `focus` from `focus`. They are kept within the
     * limits, and land some frames later. */
    clumen_sensor_settings request;
} clumen_control_result;

/** Called once for each frame, in order, on the thread that pushes. Anything but 0 fails the stream. */
typedef int (*clumen_control_step)(void* state, const clumen_control_input* input,
                                   clumen_control_result* result);

/** Any of the functions may be NULL. */
typedef struct clumen_control_algorithm {
    uint32_t version; /**< `CLUMEN_CONTROL_VERSION`. It comes first in every version. */
    /** Called at the start of each stream, with the handler's `algorithm-options`. The handlers of a pipeline
     * that name the same file and options share the state. NULL refuses the options. */
    void* (*create)(const char* options);
    void (*destroy)(void* state);
    clumen_control_step white_balance;
    clumen_control_step exposure;
    clumen_control_step focus;
} clumen_control_algorithm;

/** The result must stay valid for as long as the object is loaded. */
CLUMEN_API const clumen_control_algorithm* clumen_control_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
