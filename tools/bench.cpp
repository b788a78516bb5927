#include <algorithm>
#include <chrono>
#include <cstring>

#include <nlohmann/json.hpp>

#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// Results come in bursts, so the gap between two says little. Each sample is the mean of this many.
constexpr int64_t frames_per_sample = 8;
constexpr int warm_up_frames = 8;

/// Without --frames, timing goes on until both of these are reached.
constexpr Clock::duration least_time = std::chrono::seconds(2);
constexpr int64_t least_frames = 3 * frames_per_sample;

/// Decoders give frames in ordinary memory, which would time the driver's staging copy.
Frame pinned_copy(const Frame& frame, Pipeline& pipeline, size_t input) {
    Frame copy = pipeline.acquire_input(input);
    const FrameFormat& shape = frame.format();
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
        for (int y = 0; y < shape.pixels.rows(plane, shape.height); ++y)
            std::memcpy(copy.row(plane, y), frame.row(plane, y), shape.pixels.row_bytes(plane, shape.width));
    return copy;
}

/// Several frames, if the input has them, so that one does not simply sit in the processor's cache.
std::vector<FrameSet> preload(Inputs& inputs, Pipeline& pipeline) {
    constexpr size_t most_frames = 8;
    constexpr size_t enough_bytes = 64 << 20;
    std::vector<FrameSet> loaded;
    for (size_t bytes = 0; loaded.size() < most_frames && bytes < enough_bytes;) {
        auto frames = inputs.read();
        if (!frames || formats_of(*frames) != inputs.formats()) break;
        for (size_t input = 0; Frame & frame : *frames) {
            bytes += FrameLayout::of(frame.format()).bytes;
            frame = pinned_copy(frame, pipeline, input++);
        }
        loaded.push_back(*frames);
    }
    if (loaded.empty())
        fail(ErrorCode::BadData, "the input changes its format before the first frame to time");
    return loaded;
}

/// Keeps a pipeline full of the same few frames.
class Carousel {
public:
    Carousel(Pipeline& pipeline, std::vector<FrameSet> frames, int in_flight)
        : pipeline_(pipeline), frames_(std::move(frames)), depth_(in_flight + pipeline.plan().latency) {}

    /// Returns the time that the next `count` results took to arrive.
    Clock::duration turn(int64_t count) {
        const Clock::time_point start = Clock::now();
        for (const int64_t goal = pulled_ + count; pulled_ < goal; ++pulled_) {
            while (pushed_ - pulled_ < depth_) pipeline_.push(frames_[pushed_++ % frames_.size()]);
            if (!pipeline_.pull())
                fail(ErrorCode::Internal, "the pipeline holds back more frames than it declares");
        }
        return Clock::now() - start;
    }

private:
    Pipeline& pipeline_;
    std::vector<FrameSet> frames_;
    int64_t depth_;
    int64_t pushed_ = 0;
    int64_t pulled_ = 0;
};

struct Timing {
    int64_t frames = 0;
    Clock::duration total{};
    /// Milliseconds a frame, in rising order.
    std::vector<double> samples;

    double median() const { return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2; }
    double mean() const { return Milliseconds(total).count() / static_cast<double>(frames); }
};

Timing measure(Carousel& carousel, std::optional<int64_t> frames) {
    carousel.turn(warm_up_frames);
    Timing timing;
    while (frames ? timing.frames < *frames : timing.frames < least_frames || timing.total < least_time) {
        // The last sample takes what is left, so that none is short.
        const int64_t left = frames.value_or(INT64_MAX) - timing.frames;
        const int64_t count = left < 2 * frames_per_sample ? left : frames_per_sample;
        const Clock::duration took = carousel.turn(count);
        timing.samples.push_back(Milliseconds(took).count() / static_cast<double>(count));
        timing.total += took;
        timing.frames += count;
    }
    std::ranges::sort(timing.samples);
    return timing;
}

void print_json(const Job& job, const Timing& timing) {
    const PlanSummary plan = job.pipeline.plan();
    nlohmann::ordered_json report{{"device", job.context->device()->info().name},
                                  {"pipeline", job.description},
                                  {"input", to_string(plan.inputs.front())},
                                  {"output", to_string(plan.output)},
                                  {"frames", timing.frames},
                                  {"median_ms", timing.median()},
                                  {"mean_ms", timing.mean()},
                                  {"min_ms", timing.samples.front()},
                                  {"max_ms", timing.samples.back()},
                                  {"fps", 1000 / timing.median()}};
    for (const StepTime& step : job.pipeline.profile())
        report["profile"].push_back(
            {{"name", step.name}, {"kernel", step.is_kernel}, {"mean_ms", mean_ms(step)}});
    print("{}\n", report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_text(const Job& job, const Timing& timing) {
    const PlanSummary plan = job.pipeline.plan();
    print("{} to {} on {}\n", to_string(plan.inputs.front()), to_string(plan.output),
          job.context->device()->info().name);
    print("{:.3f} ms a frame, {:.1f} frames/s (the median over {}; {:.3f} to {:.3f} ms)\n", timing.median(),
          1000 / timing.median(), counted(timing.frames, "frame"), timing.samples.front(),
          timing.samples.back());
    if (const auto profile = job.pipeline.profile(); !profile.empty()) print("\n{}", profile_table(profile));
}

}  // namespace

void bench(JobOptions options, bool as_json) {
    // Here --frames counts the frames that are timed, however many the input has.
    const std::optional<int64_t> frames = options.selection.frames;
    for (InputChoice& input : options.inputs) {
        input.selection.frames = INT64_MAX;
        // Frames are timed from host memory, so a camera's must be readable there.
        input.options.camera.needs_host_memory = true;
    }
    Inputs inputs(options);
    Job job(options, inputs);
    inputs.naming([&] { job.pipeline.configure(inputs.formats(), options.output); });
    Carousel carousel(job.pipeline, preload(inputs, job.pipeline), options.pipeline.frames_in_flight);
    const Timing timing = measure(carousel, frames);
    job.observer.write_trace();
    (as_json ? print_json : print_text)(job, timing);
}

}  // namespace clumen::cli
