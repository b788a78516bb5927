#include <algorithm>

#include <clumen/base/log.h>

#include "modules/io/path.h"
#include "tools/compare.h"
#include "tools/negotiation.h"
#include "tools/part.h"
#include "tools/print.h"
#include "tools/progress.h"
#include "tools/signals.h"
#include "tools/stream.h"

namespace clumen::cli {
namespace {

/// Exposure and white balance need some frames to settle, in the camera or in the pipeline. So for one
/// picture from a camera, this many are processed and thrown away first.
constexpr int64_t settling_frames = 30;

int64_t frames_to_skip(const io::StreamInfo& input, const io::Writer& writer) {
    return input.live && !input.frames && writer.holds_one_picture() ? settling_frames : 0;
}

void check_trace(const JobOptions& options, const io::OutputOptions& output) {
    if (!options.trace.empty() && io::same_place(options.trace, output.path))
        fail(ErrorCode::InvalidArgument, "the trace and the output are both {}",
             io::output_name(output.path));
}

void sum_up(Progress& progress, const FrameFormat& written, const std::string& path, bool camera_failed) {
    progress.finish(formatted("of {} to {}", to_string(written), io::output_name(path)));
    if (was_interrupted() || camera_failed)
        log(LogLevel::Warning,
            formatted("interrupted: the output ends after {}", counted(progress.done(), "frame")));
}

void transcode(const JobOptions& options, const io::OutputOptions& output, const std::stop_source& stop) {
    check_trace(options, output);
    Inputs inputs(options);
    const std::unique_ptr<io::Writer> writer = io::open_writer(output, inputs.info());
    Job job(options, inputs);
    Negotiation negotiation(job.pipeline, *writer, options.output, inputs);
    std::optional<Comparison> comparison;
    if (options.compare) comparison.emplace(options, job, writer->takes_changes());
    Part part(options, job.pipeline.plan(), inputs);
    Progress progress(inputs.info().frames);

    const bool is_live = inputs.info().live;
    int64_t to_skip = frames_to_skip(inputs.info(), *writer);
    int64_t to_read = to_skip > 0 ? to_skip + 1 : INT64_MAX;
    // A camera's frames cannot be had again, so its failure waits until the output is safe.
    std::exception_ptr camera_failure;
    const auto read = [&]() -> std::optional<FrameSet> {
        try {
            if (to_read-- > 0) return inputs.read();
        } catch (const Error&) {
            if (!is_live) throw;
            camera_failure = std::current_exception();
        }
        return std::nullopt;
    };
    const auto write = [&](const Frame& frame) {
        const std::optional<Frame> kept = part.keep(frame);
        if (!kept || to_skip-- > 0) return;
        writer->write(*kept);
        progress.advance();
    };

    const auto prepare = [&](const FrameSet& frames) {
        negotiation.follow(frames);
        if (comparison) comparison->push(frames, negotiation.output());
    };
    const auto deliver = [&](const Frame& result) {
        if (!comparison) return write(result);
        std::ranges::for_each(comparison->join(result), write);
    };

    Stream stream{read, prepare, deliver, stop, inputs.info().in_step};
    stream.run(job.pipeline, options.pipeline.frames_in_flight);
    if (comparison) std::ranges::for_each(comparison->finish(), write);
    if (progress.done() == 0 && camera_failure) std::rethrow_exception(camera_failure);
    if (progress.done() == 0) return;  // Otherwise only Ctrl-C ends a stream before its first frame.
    if (inputs.reached_end()) writer->copy_remaining_audio();
    writer->finish();
    job.observer.write_trace();

    sum_up(progress, comparison ? comparison->output() : negotiation.output(), output.path,
           camera_failure != nullptr);
    if (options.pipeline.profile) std::fputs(profile_table(job.pipeline.profile()).c_str(), stderr);
    if (camera_failure) std::rethrow_exception(camera_failure);
}

}  // namespace

void run(JobOptions options, const io::OutputOptions& output) {
    const std::stop_source stop;
    handle_signals(stop);
    for (InputChoice& input : options.inputs) {
        input.options.stop = stop.get_token();
        // An imported buffer is lent to one pipeline at a time.
        if (options.compare) input.options.camera.needs_host_memory = true;
    }
    try {
        transcode(options, output, stop);
    } catch (const Error& error) {
        // Input that Ctrl-C has cut short is not bad input.
        if (!was_interrupted()) throw;
        if (error.code() != ErrorCode::BadData) log(LogLevel::Error, error.what());
    }
    if (was_interrupted()) exit_as_interrupted();
}

}  // namespace clumen::cli
