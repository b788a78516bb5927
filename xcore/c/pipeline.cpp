#include <deque>

#include <clumen/c/analyzer.h>
#include <clumen/c/frame.h>
#include <clumen/pipeline/pipeline.h>

using namespace clumen;
using namespace clumen::c;

struct clumen_pipeline {
    Ref<CLContext> context;
    Pipeline pipeline;
    /// Held while frames leave `pipeline`, so that a pull cannot overtake those on their way to `drained`.
    std::mutex pulling;
    std::deque<Frame> drained;
};

namespace {

Pipeline& unwrap(clumen_pipeline* pipeline) {
    return given(pipeline, "pipeline")->pipeline;
}

clumen_status take(clumen_pipeline* pipeline, clumen_frame** frame, bool wait) {
    clumen_frame*& taken = result(frame, "frame");
    std::unique_lock lock(given(pipeline, "pipeline")->pulling, std::defer_lock);
    if (wait)
        lock.lock();
    else if (!lock.try_lock())
        return CLUMEN_NO_FRAME;

    if (!pipeline->drained.empty()) {
        taken = new clumen_frame{std::move(pipeline->drained.front())};
        pipeline->drained.pop_front();
    } else if (auto next = wait ? pipeline->pipeline.pull() : pipeline->pipeline.try_pull()) {
        taken = new clumen_frame{std::move(*next)};
    }
    return taken ? CLUMEN_OK : CLUMEN_NO_FRAME;
}

void set(clumen_pipeline* pipeline, const char* handler, const char* parameter, const Value& value) {
    unwrap(pipeline).set(given(handler, "handler"), given(parameter, "parameter"), value);
}

Frame or_none(const clumen_frame* frame) {
    return frame ? frame->frame : Frame();
}

}  // namespace

clumen_status clumen_pipeline_create(const char* description, const clumen_options* options,
                                     clumen_pipeline** pipeline) {
    return guarded([&] {
        clumen_pipeline*& created = result(pipeline, "pipeline");
        given(description, "description");
        const clumen_options chosen = options ? read_struct(options, "options") : clumen_options{};
        PipelineOptions settings;
        if (chosen.frames_in_flight != 0) settings.frames_in_flight = chosen.frames_in_flight;
        const auto context = CLContext::create(chosen.device ? chosen.device : "");
        created = new clumen_pipeline{context, Pipeline(context, description, settings)};
    });
}

void clumen_pipeline_free(clumen_pipeline* pipeline) {
    delete pipeline;
}

clumen_status clumen_pipeline_import_programs(clumen_pipeline* pipeline, const char* path) {
    return guarded([&] { given(pipeline, "pipeline")->context->import_programs(given(path, "path")); });
}

clumen_status clumen_pipeline_configure(clumen_pipeline* pipeline, const clumen_format* input,
                                        const clumen_format* wanted, clumen_format* output) {
    return clumen_pipeline_configure_many(pipeline, &input, 1, wanted, output);
}

clumen_status clumen_pipeline_configure_many(clumen_pipeline* pipeline, const clumen_format* const* inputs,
                                             size_t count, const clumen_format* wanted,
                                             clumen_format* output) {
    return guarded([&] {
        std::vector<FrameFormat> formats(count);
        for (size_t i = 0; i < count; ++i) formats[i] = read_format(given(inputs, "inputs")[i], "input");
        // Before anything changes, so that a failure leaves the pipeline as it was.
        if (output) check_struct_size(output->struct_size, first_size<clumen_format>, "output");
        const FrameFormat whole =
            unwrap(pipeline).configure(formats, wanted ? read_format(wanted, "wanted") : FrameFormat());
        if (output) write_format(whole, output, "output");
    });
}

clumen_status clumen_pipeline_set(clumen_pipeline* pipeline, const char* handler, const char* parameter,
                                  const char* value) {
    return guarded([&] { set(pipeline, handler, parameter, std::string(given(value, "value"))); });
}

clumen_status clumen_pipeline_set_numbers(clumen_pipeline* pipeline, const char* handler,
                                          const char* parameter, const double* values, size_t count) {
    return guarded([&] {
        given(values, "values");
        set(pipeline, handler, parameter,
            count == 1 ? Value(*values) : Value(std::vector(values, values + count)));
    });
}

clumen_status clumen_pipeline_set_many(clumen_pipeline* pipeline, const clumen_change* changes,
                                       size_t count) {
    return guarded([&] {
        std::vector<ParameterChange> all;
        for (const clumen_change& change : std::span(given(changes, "changes"), count))
            all.push_back({given(change.handler, "handler"), given(change.parameter, "parameter"),
                           std::string(given(change.value, "value"))});
        unwrap(pipeline).set(all);
    });
}

clumen_status clumen_pipeline_set_analyzer(clumen_pipeline* pipeline, const char* handler,
                                           clumen_analyze_step analyze, void* state) {
    return guarded([&] {
        set_analyzer(*unwrap(pipeline).handler(given(handler, "handler")),
                     to_analyzer(given(analyze, "analyze"), {state, [](void*) {}}, "the program's analyser"));
    });
}

clumen_status clumen_pipeline_acquire_input(clumen_pipeline* pipeline, size_t input, clumen_frame** frame) {
    return guarded([&] {
        clumen_frame*& lent = result(frame, "frame");
        lent = new clumen_frame{unwrap(pipeline).acquire_input(input)};
    });
}

clumen_status clumen_pipeline_push(clumen_pipeline* pipeline, const clumen_frame* frame,
                                   const clumen_frame* destination) {
    return guarded([&] { unwrap(pipeline).push(given(frame, "frame")->frame, or_none(destination)); });
}

clumen_status clumen_pipeline_push_many(clumen_pipeline* pipeline, clumen_frame* const* frames, size_t count,
                                        const clumen_frame* destination) {
    return guarded([&] {
        std::vector<Frame> inputs(count);
        for (size_t i = 0; i < count; ++i) inputs[i] = given(given(frames, "frames")[i], "frame")->frame;
        unwrap(pipeline).push(inputs, or_none(destination));
    });
}

clumen_status clumen_pipeline_pull(clumen_pipeline* pipeline, clumen_frame** frame) {
    return guarded([&] { return take(pipeline, frame, true); });
}

clumen_status clumen_pipeline_try_pull(clumen_pipeline* pipeline, clumen_frame** frame) {
    return guarded([&] { return take(pipeline, frame, false); });
}

clumen_status clumen_pipeline_drain(clumen_pipeline* pipeline) {
    return guarded([&] {
        const std::scoped_lock lock(given(pipeline, "pipeline")->pulling);
        for (Frame& frame : pipeline->pipeline.drain()) pipeline->drained.push_back(std::move(frame));
    });
}

clumen_status clumen_pipeline_flush(clumen_pipeline* pipeline) {
    return guarded([&] {
        const std::scoped_lock lock(given(pipeline, "pipeline")->pulling);
        pipeline->pipeline.flush();
        pipeline->drained.clear();
    });
}
