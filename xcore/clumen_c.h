/* clumen for C99, and for other languages through their C interfaces.
 *
 * One thread may push while another pulls, and any thread may set a parameter. Configuring, draining and
 * flushing belong to the thread that pushes. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stddef.h>
#include <stdint.h>

#include <clumen/base/api.h>
#include <clumen/clumen_analyzer.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Failures are below zero. Later versions may add more. */
typedef enum clumen_status {
    CLUMEN_OK = 0,
    CLUMEN_NO_FRAME = 1, /**< There is nothing to pull. */
    CLUMEN_ERROR_INVALID_ARGUMENT = -1,
    CLUMEN_ERROR_UNSUPPORTED = -2,
    CLUMEN_ERROR_NO_DEVICE = -3,
    CLUMEN_ERROR_DEVICE = -4,
    CLUMEN_ERROR_BUILD = -5,
    CLUMEN_ERROR_IO = -6,
    CLUMEN_ERROR_BAD_DATA = -7,
    CLUMEN_ERROR_INTERNAL = -8,
    CLUMEN_ERROR_OUT_OF_MEMORY = -9
} clumen_status;

/** Of the library that is running, such as "1.2.3". */
CLUMEN_API const char* clumen_version(void);

/** The cause of this thread's latest failure, or "". It is valid until the thread's next failure. */
CLUMEN_API const char* clumen_last_error(void);

enum { CLUMEN_LOG_ERROR, CLUMEN_LOG_WARNING, CLUMEN_LOG_INFO, CLUMEN_LOG_DEBUG };

/** Sends the process's messages to `sink`, from any thread but one at a time. NULL restores standard error.
 */
CLUMEN_API clumen_status clumen_set_log_sink(void (*sink)(void* user, int level, const char* message),
                                             void* user);

/* Formats */

enum {
    CLUMEN_PRIMARIES_BT709 = 1,
    CLUMEN_PRIMARIES_BT601_625,
    CLUMEN_PRIMARIES_BT601_525,
    CLUMEN_PRIMARIES_BT2020,
    CLUMEN_PRIMARIES_DISPLAY_P3
};
enum {
    CLUMEN_TRANSFER_LINEAR = 1,
    CLUMEN_TRANSFER_SRGB,
    CLUMEN_TRANSFER_BT709,
    CLUMEN_TRANSFER_POWER,
    CLUMEN_TRANSFER_PQ,
    CLUMEN_TRANSFER_HLG
};
enum { CLUMEN_MATRIX_BT601 = 1, CLUMEN_MATRIX_BT709, CLUMEN_MATRIX_BT2020 };
enum { CLUMEN_RANGE_LIMITED = 1, CLUMEN_RANGE_FULL };
enum { CLUMEN_SITING_CENTER = 1, CLUMEN_SITING_LEFT, CLUMEN_SITING_TOP, CLUMEN_SITING_TOP_LEFT };

/** Structs grow at the end. Zero one, set `struct_size` to its `sizeof`, and fill in what you know: zero
 * always means the default. */
typedef struct clumen_format {
    uint32_t struct_size;
    int32_t width;
    int32_t height;
    int32_t primaries;
    int32_t transfer;
    int32_t matrix;
    int32_t range;
    int32_t siting;
    double gamma;       /**< Of CLUMEN_TRANSFER_POWER: value = light ^ (1 / gamma). */
    const char* pixels; /**< Such as "nv12" or "rggb10p". A name that clumen gives out is never freed. */
} clumen_format;

/* Frames */

typedef struct clumen_frame clumen_frame;

#define CLUMEN_NO_TIME INT64_MIN

/** Views the caller's memory: for each of `planes`, its first byte and the bytes from one row to the next.
 *
 * With a `release` function the memory is used in place where the device can reach it, and must be left alone
 * until `release(user)` is called: once, from whichever clumen call drops the last use, and never if this
 * call fails. It must not call the pipeline. With NULL, an input is copied by the time it has been pushed,
 * and a destination must last until it has been pulled. */
CLUMEN_API clumen_status clumen_frame_wrap(const clumen_format* format, size_t planes, void* const* data,
                                           const size_t* strides, void (*release)(void* user), void* user,
                                           clumen_frame** frame);

/** Every frame that a call gives out must be freed, before or after its pipeline. NULL is allowed. */
CLUMEN_API void clumen_frame_free(clumen_frame* frame);

CLUMEN_API clumen_status clumen_frame_format(const clumen_frame* frame, clumen_format* format);

/** Each gives NULL or 0 for a plane that the frame does not have. */
CLUMEN_API void* clumen_frame_data(const clumen_frame* frame, size_t plane);
CLUMEN_API size_t clumen_frame_stride(const clumen_frame* frame, size_t plane);
CLUMEN_API size_t clumen_frame_row_bytes(const clumen_frame* frame, size_t plane);
CLUMEN_API size_t clumen_frame_rows(const clumen_frame* frame, size_t plane);

/** In nanoseconds, or CLUMEN_NO_TIME. A result has the times of its input. */
CLUMEN_API clumen_status clumen_frame_set_time(clumen_frame* frame, int64_t timestamp, int64_t duration);
CLUMEN_API int64_t clumen_frame_timestamp(const clumen_frame* frame);
CLUMEN_API int64_t clumen_frame_duration(const clumen_frame* frame);

/** Numbers that travel with a frame. The getter gives how many there are, 0 for an unknown name, and copies
 * at most `capacity` of them. */
CLUMEN_API clumen_status clumen_frame_set_metadata(clumen_frame* frame, const char* name,
                                                   const double* values, size_t count);
CLUMEN_API size_t clumen_frame_metadata(const clumen_frame* frame, const char* name, double* values,
                                        size_t capacity);

/* Pipelines */

typedef struct clumen_pipeline clumen_pipeline;

typedef struct clumen_options {
    uint32_t struct_size;
    int32_t frames_in_flight; /**< A push waits while the device has this many frames unfinished. */
    const char* device;       /**< "gpu", "cpu", an index or part of a name. */
} clumen_options;

/** `description` is such as "isp ! sharpen amount=0.6". `options` may be NULL. */
CLUMEN_API clumen_status clumen_pipeline_create(const char* description, const clumen_options* options,
                                                clumen_pipeline** pipeline);
/** Waits for the device, and drops the frames not yet pulled. NULL is allowed. */
CLUMEN_API void clumen_pipeline_free(clumen_pipeline* pipeline);

/** Takes programs and tunings from a file that `clumen compile` exported, so that configuring compiles
 * nothing. An export for another device or driver is refused. */
CLUMEN_API clumen_status clumen_pipeline_import_programs(clumen_pipeline* pipeline, const char* path);

/** Plans and compiles. What `wanted` leaves out of the output follows the chain, and `output` gets the whole
 * format. Either of those two may be NULL, and they may be the same. */
CLUMEN_API clumen_status clumen_pipeline_configure(clumen_pipeline* pipeline, const clumen_format* input,
                                                   const clumen_format* wanted, clumen_format* output);
/** For a chain that takes several inputs. */
CLUMEN_API clumen_status clumen_pipeline_configure_many(clumen_pipeline* pipeline,
                                                        const clumen_format* const* inputs, size_t count,
                                                        const clumen_format* wanted, clumen_format* output);

/** `handler` is a `name=` label or a kind of handler, and `value` is spelled as in a description, whatever
 * the locale. It holds from the next frame pushed. */
CLUMEN_API clumen_status clumen_pipeline_set(clumen_pipeline* pipeline, const char* handler,
                                             const char* parameter, const char* value);
CLUMEN_API clumen_status clumen_pipeline_set_numbers(clumen_pipeline* pipeline, const char* handler,
                                                     const char* parameter, const double* values,
                                                     size_t count);

typedef struct clumen_change {
    const char* handler;
    const char* parameter;
    const char* value;
} clumen_change;

/** All hold from the same frame. A wrong name or value among them changes nothing. */
CLUMEN_API clumen_status clumen_pipeline_set_many(clumen_pipeline* pipeline, const clumen_change* changes,
                                                  size_t count);

/** Gives an `analyze` handler this function in place of its `analyzer=`. `state` is passed to each call, and
 * must stay valid until the pipeline is freed. */
CLUMEN_API clumen_status clumen_pipeline_set_analyzer(clumen_pipeline* pipeline, const char* handler,
                                                      clumen_analyze_step analyze, void* state);

/** Lends a frame to fill and push, in the memory that the device reaches fastest: pinned, for a discrete GPU.
 */
CLUMEN_API clumen_status clumen_pipeline_acquire_input(clumen_pipeline* pipeline, size_t input,
                                                       clumen_frame** frame);

/** Queues a frame, which may be freed at once. The result is written to `destination` unless that is NULL. */
CLUMEN_API clumen_status clumen_pipeline_push(clumen_pipeline* pipeline, const clumen_frame* frame,
                                              const clumen_frame* destination);
CLUMEN_API clumen_status clumen_pipeline_push_many(clumen_pipeline* pipeline, clumen_frame* const* frames,
                                                   size_t count, const clumen_frame* destination);

/** Waits for the next result. Gives CLUMEN_NO_FRAME if none can come without another push or a drain. */
CLUMEN_API clumen_status clumen_pipeline_pull(clumen_pipeline* pipeline, clumen_frame** frame);
/** The next result if it is finished, and otherwise CLUMEN_NO_FRAME. */
CLUMEN_API clumen_status clumen_pipeline_try_pull(clumen_pipeline* pipeline, clumen_frame** frame);

/** Ends the stream and finishes every frame, those held back included. Then pull until CLUMEN_NO_FRAME. */
CLUMEN_API clumen_status clumen_pipeline_drain(clumen_pipeline* pipeline);
/** Ends the stream and drops every frame not yet pulled. */
CLUMEN_API clumen_status clumen_pipeline_flush(clumen_pipeline* pipeline);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
