/* Develops a stream of 1920x1080 rggb10 frames from standard input to NV12 on standard output, and prints
 * each frame's time on standard error.
 *
 *     cc -std=c99 develop.c $(pkg-config --cflags --libs clumen) -o develop
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <clumen/clumen_c.h>

static const int64_t frame_nanoseconds = 40000000;

static clumen_status check(clumen_status status) {
    if (status >= 0) return status;
    fprintf(stderr, "%s\n", clumen_last_error());
    exit(EXIT_FAILURE);
}

static bool read_frame(clumen_frame* frame) {
    char* data = clumen_frame_data(frame, 0);
    for (size_t y = 0; y < clumen_frame_rows(frame, 0); ++y)
        if (fread(data + y * clumen_frame_stride(frame, 0), clumen_frame_row_bytes(frame, 0), 1, stdin) != 1)
            return false;
    return true;
}

static void write_finished_frames(clumen_pipeline* pipeline) {
    clumen_frame* frame = NULL;
    while (check(clumen_pipeline_try_pull(pipeline, &frame)) == CLUMEN_OK) {
        const char* data = NULL;
        for (size_t plane = 0; (data = clumen_frame_data(frame, plane)); ++plane)
            for (size_t y = 0; y < clumen_frame_rows(frame, plane); ++y)
                fwrite(data + y * clumen_frame_stride(frame, plane), clumen_frame_row_bytes(frame, plane), 1,
                       stdout);
        fprintf(stderr, "%lld ms\n", (long long)(clumen_frame_timestamp(frame) / 1000000));
        clumen_frame_free(frame);
    }
}

int main(void) {
    const clumen_format sensor = {
        .struct_size = sizeof sensor, .pixels = "rggb10", .width = 1920, .height = 1080};
    const clumen_format video = {.struct_size = sizeof video, .pixels = "nv12"};

    clumen_pipeline* pipeline = NULL;
    check(clumen_pipeline_create("isp black-level.level=64 ! sharpen", NULL, &pipeline));
    check(clumen_pipeline_configure(pipeline, &sensor, &video, NULL));
    check(clumen_pipeline_set(pipeline, "sharpen", "amount", "0.6"));

    bool more = true;
    for (int64_t index = 0; more; ++index) {
        clumen_frame* frame = NULL;
        check(clumen_pipeline_acquire_input(pipeline, 0, &frame));
        check(clumen_frame_set_time(frame, index * frame_nanoseconds, frame_nanoseconds));
        more = read_frame(frame);
        check(more ? clumen_pipeline_push(pipeline, frame, NULL) : clumen_pipeline_drain(pipeline));
        clumen_frame_free(frame);
        write_finished_frames(pipeline);
    }
    clumen_pipeline_free(pipeline);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
