/* The interface of an analyser, which finds things in pictures for the `analyze` handler: a shared object, in
 * any language, that defines `clumen_analyzer_entry`. It need not link with clumen. See docs/analysis.md. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stddef.h>
#include <stdint.h>

#include <clumen/base/api.h>

#ifdef __cplusplus
extern "C" {
#endif

/** clumen loads an analyser of its own version or any earlier one, and refuses a later one.
 *
 * A new version only adds fields at the ends of `clumen_analysis` and `clumen_analyzer`. `clumen_region`
 * never grows. */
#define CLUMEN_ANALYZER_VERSION 1

typedef struct clumen_region {
    const char* label;          /**< Such as "face". */
    double x, y, width, height; /**< In pixels of the analysed picture, from its top left corner. */
    double confidence;          /**< From 0 to 1. */
} clumen_region;

/** One picture to look at. It and its pixels are valid only during the call. */
typedef struct clumen_analysis {
    int64_t frame; /**< It rises, perhaps with gaps, and is 0 again at the start of each stream. */
    int32_t width, height;
    size_t stride;      /**< Bytes from one row to the next. */
    const uint8_t* rgb; /**< Upright, with square pixels; a byte each of red, green and blue. */
    /** Call it for each thing found, on the calling thread. It copies the region and its label. */
    void (*report)(const struct clumen_analysis* analysis, const clumen_region* region);
    void* reserved; /**< clumen's own. */
} clumen_analysis;

/** Called on a thread of the handler's own, one call at a time. Returns NULL, or else a message, which fails
 * the stream. clumen copies a message before it makes any other call. */
typedef const char* (*clumen_analyze_step)(void* state, const clumen_analysis* analysis);

typedef struct clumen_analyzer {
    uint32_t version; /**< `CLUMEN_ANALYZER_VERSION`. It comes first in every version. */
    /** Called once for a handler, with its `analyzer-options`. Returns NULL or a message. It may be NULL. */
    const char* (*create)(const char* options, void** state);
    /** Follows each `create` that succeeded. It may be NULL. */
    void (*destroy)(void* state);
    clumen_analyze_step analyze;
} clumen_analyzer;

/** The result must stay valid for as long as the object is loaded. */
CLUMEN_API const clumen_analyzer* clumen_analyzer_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
