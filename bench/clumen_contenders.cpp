#include "bench/clumen_contenders.h"

#include <cstring>
#include <ctime>
#include <future>

#include <clumen/clumen.h>

namespace clumen::bench {
namespace {

size_t bytes_of(const FrameFormat& frame) {
    return FrameLayout::of(frame).bytes;
}

class HostToHost : public Contender {
public:
    HostToHost(const Ref<CLContext>& context, const Workload& work, const PipelineOptions& options)
        : pipeline_(context, work.pipeline, options) {
        pipeline_.configure(work.input(), work.output);
        holds_back_ = pipeline_.plan().latency > 0;
        const FrameFormat& shape = work.input();
        // A camera writes these by DMA, so filling them is not part of the time.
        const size_t count = std::max<size_t>(2 * work.clip.size() - 2, options.frames_in_flight + 1);
        for (size_t index = 0; index < count; ++index) {
            const Frame& from = work.clip[work.frame_at(index)];
            const Frame& to = inputs_.emplace_back(pipeline_.acquire_input());
            for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
                for (int y = 0; y < shape.pixels.rows(plane, shape.height); ++y)
                    std::memcpy(to.row(plane, y), from.row(plane, y), from.pitch(plane));
        }
    }

    double run(int frames) override {
        return time_ms([&] {
            for (int index = 0; index < frames; ++index) {
                pipeline_.push(inputs_[pushed_++ % inputs_.size()]);
                while (auto frame = pipeline_.try_pull()) last_ = *frame;
            }
            // As a peer's does, the stream goes on into the next timing, unless it holds frames back.
            if (holds_back_) pipeline_.end_stream();
            while (auto frame = pipeline_.pull()) last_ = *frame;
        });
    }

    Frame result() override { return last_; }

private:
    Pipeline pipeline_;
    std::vector<Frame> inputs_;
    size_t pushed_ = 0;
    bool holds_back_ = false;
    Frame last_;
};

class CallersTime : public HostToHost {
public:
    using HostToHost::HostToHost;

    double run(int frames) override {
        const double before = thread_ms();
        HostToHost::run(frames);
        return thread_ms() - before;
    }

private:
    static double thread_ms() {
        timespec used{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
        return 1e3 * used.tv_sec + 1e-6 * used.tv_nsec;
    }
};

class ManyStreams : public Contender {
public:
    ManyStreams(const Ref<CLContext>& context, const Workload& work, const Schedule& schedule) {
        for (int count = 0; count < work.streams; ++count)
            streams_.push_back(clumen_host_to_host(context, work, schedule));
    }

    /// Each stream makes `frames`, so that it starts and ends as often as one alone.
    double run(int frames) override {
        const double all = time_ms([&] {
            std::vector<std::future<double>> running;
            running.reserve(streams_.size());
            for (const auto& stream : streams_)
                running.push_back(std::async(std::launch::async, &Contender::run, stream.get(), frames));
            for (auto& stream : running) stream.get();
        });
        return all / static_cast<double>(streams_.size());
    }

    Frame result() override { return streams_.back()->result(); }

private:
    std::vector<std::unique_ptr<Contender>> streams_;
};

class OnDevice : public Contender {
public:
    OnDevice(const Ref<CLContext>& context, const Workload& work, const Schedule& schedule,
             DeviceFrames frames)
        : context_(context),
          pipeline_(context, work.pipeline, {.schedule = schedule, .profile = true, .use_autotune = false}),
          output_(pipeline_.configure(work.input(), work.output)),
          frames_(std::move(frames)) {
        // Otherwise a kernel that wrote nothing would pass its check on another schedule's picture.
        for (const Frame& frame : frames_.outputs)
            context->queue()->zero(buffer_of(frame), bytes_of(output_)).wait();
    }

    double run(int frames) override {
        const double before = kernel_ms();
        for (int index = 0; index < frames; ++index) {
            last_ = frames_.outputs[index % frames_.outputs.size()];
            pipeline_.push(frames_.inputs[index % frames_.inputs.size()], last_);
        }
        pipeline_.drain();
        return kernel_ms() - before;
    }

    Frame result() override {
        Frame frame = Frame::allocate(output_);
        context_->queue()->read(buffer_of(last_), frame.data(), {bytes_of(output_)}).wait();
        return frame;
    }

private:
    CLBuffer buffer_of(const Frame& frame) const { return frame.planes()[0].memory->buffer(*context_); }

    double kernel_ms() const {
        double total = 0;
        for (const StepTime& step : pipeline_.profile()) total += step.is_kernel ? step.total_ms : 0;
        return total;
    }

    Ref<CLContext> context_;
    Pipeline pipeline_;
    FrameFormat output_;
    DeviceFrames frames_;
    Frame last_;
};

}  // namespace

DeviceFrames::DeviceFrames(const Ref<CLContext>& context, const Workload& work) {
    const FrameFormat output = Pipeline(context, work.pipeline).explain({work.input()}, work.output).output;
    const auto allocate = [&](const FrameFormat& frame, cl_mem_flags flags, void* host) {
        const size_t bytes = bytes_of(frame);
        return Frame(frame, make_ref<Memory>(context->create_buffer(bytes, "a frame", flags, host), bytes));
    };
    // Whole swings of the clip, so that it does not jump.
    for (size_t index = 0; index < work.ring_length() || work.frame_at(index) != 0; ++index) {
        inputs.push_back(allocate(work.input(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                  work.clip[work.frame_at(index)].data()));
        outputs.push_back(allocate(output, CL_MEM_READ_WRITE, nullptr));
    }
}

Frame clumen_unfused(const Ref<CLContext>& context, const Workload& work) {
    HostToHost unfused(context, work, {.schedule = {.fuse = false}, .frames_in_flight = 1});
    unfused.run(std::ssize(work.clip));
    return unfused.result();
}

std::unique_ptr<Contender> clumen_host_to_host(const Ref<CLContext>& context, const Workload& work,
                                               const Schedule& schedule) {
    return std::make_unique<HostToHost>(context, work,
                                        PipelineOptions{.schedule = schedule, .use_autotune = false});
}

std::unique_ptr<Contender> clumen_caller(const Ref<CLContext>& context, const Workload& work) {
    return std::make_unique<CallersTime>(context, work, PipelineOptions{.use_autotune = false});
}

std::unique_ptr<Contender> clumen_streams(const Ref<CLContext>& context, const Workload& work,
                                          const Schedule& schedule) {
    return std::make_unique<ManyStreams>(context, work, schedule);
}

std::unique_ptr<Contender> clumen_on_device(const Ref<CLContext>& context, const Workload& work,
                                            const Schedule& schedule, DeviceFrames frames) {
    return std::make_unique<OnDevice>(context, work, schedule, std::move(frames));
}

}  // namespace clumen::bench
