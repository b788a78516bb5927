#include <cstring>

#include <clumen/clumen.h>

#include "bench/contender.h"

namespace clumen::bench {
namespace {

size_t bytes_of(const FrameFormat& frame) {
    return FrameLayout::of(frame).bytes;
}

class HostToHost : public Contender {
public:
    HostToHost(const Ref<CLContext>& context, const Workload& work, const PipelineOptions& options)
        : pipeline_(context, work.pipeline, options) {
        pipeline_.configure(work.own_input.format(), {"nv12"});
        // A camera writes these by DMA, so filling them is not part of the time.
        for (int count = 0; count <= options.frames_in_flight; ++count) {
            const Frame& frame = inputs_.emplace_back(pipeline_.acquire_input());
            for (int y = 0; y < frame.format().height; ++y)
                std::memcpy(frame.row(0, y), work.own_input.row(0, y), work.own_input.pitch());
        }
    }

    double run(int frames) override {
        return time_ms([&] {
            for (int index = 0; index < frames; ++index) {
                pipeline_.push(inputs_[index % inputs_.size()]);
                while (auto frame = pipeline_.try_pull()) last_ = *frame;
            }
            for (const Frame& frame : pipeline_.drain()) last_ = frame;
        });
    }

    Frame result() override { return last_; }

private:
    Pipeline pipeline_;
    std::vector<Frame> inputs_;
    Frame last_;
};

class OnDevice : public Contender {
public:
    OnDevice(const Ref<CLContext>& context, const Workload& work, const Schedule& schedule,
             DeviceFrames frames)
        : context_(context),
          pipeline_(context, work.pipeline, {.schedule = schedule, .profile = true, .use_tuning = false}),
          output_(pipeline_.configure(work.own_input.format(), {"nv12"})),
          frames_(std::move(frames)) {
        // Otherwise a kernel that wrote nothing would pass its check on another schedule's picture.
        context->queue()->zero(first_output(), bytes_of(output_)).wait();
    }

    double run(int frames) override {
        const double before = kernel_ms();
        for (int index = 0; index < frames; ++index, ++turn_) {
            const size_t slot = turn_ % frames_.inputs.size();
            pipeline_.push(frames_.inputs[slot], {output_, frames_.outputs[slot].planes()[0].memory});
        }
        pipeline_.drain();
        return kernel_ms() - before;
    }

    Frame result() override {
        Frame frame = Frame::allocate(output_);
        context_->queue()->read(first_output(), frame.data(), {bytes_of(output_)}).wait();
        return frame;
    }

private:
    CLBuffer first_output() const { return frames_.outputs[0].planes()[0].memory->buffer(*context_); }

    double kernel_ms() const {
        double total = 0;
        for (const StepTime& step : pipeline_.profile()) total += step.is_kernel ? step.total_ms : 0;
        return total;
    }

    Ref<CLContext> context_;
    Pipeline pipeline_;
    FrameFormat output_;
    DeviceFrames frames_;
    size_t turn_ = 0;
};

}  // namespace

DeviceFrames::DeviceFrames(const CLContext& context, const Frame& input) {
    const FrameFormat& raw = input.format();
    const FrameFormat yuv{"nv12", raw.width, raw.height};
    const auto allocate = [&](const FrameFormat& frame, cl_mem_flags flags, void* host) {
        const size_t bytes = bytes_of(frame);
        return Frame(frame, make_ref<Memory>(context.create_buffer(bytes, "a frame", flags, host), bytes));
    };
    for (size_t count = 0; count < ring_length(raw); ++count) {
        inputs.push_back(allocate(raw, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, input.data()));
        outputs.push_back(allocate(yuv, CL_MEM_READ_WRITE, nullptr));
    }
}

Frame clumen_unfused(const Ref<CLContext>& context, const Workload& work) {
    HostToHost unfused(context, work, {.schedule = {.fuse = false}, .frames_in_flight = 1});
    unfused.run(1);
    return unfused.result();
}

std::unique_ptr<Contender> clumen_host_to_host(const Ref<CLContext>& context, const Workload& work,
                                               const Schedule& schedule) {
    return std::make_unique<HostToHost>(context, work,
                                        PipelineOptions{.schedule = schedule, .use_tuning = false});
}

std::unique_ptr<Contender> clumen_on_device(const Ref<CLContext>& context, const Workload& work,
                                            const Schedule& schedule, DeviceFrames frames) {
    return std::make_unique<OnDevice>(context, work, schedule, std::move(frames));
}

}  // namespace clumen::bench
