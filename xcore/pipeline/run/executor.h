#pragma once

#include <algorithm>
#include <deque>

#include <clumen/pipeline/plan/plan.h>
#include <clumen/pipeline/run/result_queue.h>
#include <clumen/pipeline/run/transfers.h>

namespace clumen {

/// Runs one plan on a stream of frames. Each push is a tick, in which a step with delay D works on the frame
/// pushed D ticks ago. Kernels share one in-order queue, so planes between them need no events.
class Executor {
public:
    /// Compiles the plan and allocates its buffers.
    Executor(Ref<CLContext> context, Plan plan, bool profiling, ResultQueue& results);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor();

    const Plan& plan() const noexcept { return plan_; }
    std::vector<StepTime> profile_rows() const;

    /// If either of these throws, the frames that were still being held back are lost and the stream starts
    /// again.
    void push(const std::vector<Frame>& inputs, const Frame& destination, Snapshot settings);
    /// Runs the ticks that bring out the frames held back.
    void end_stream();

    /// Waits for the device and forgets the stream.
    void abandon_stream() noexcept;

private:
    struct Readback {
        Ref<Memory> device;
        Ref<Memory> host;
        CLEvent read;
        /// Once a host step has had them added up.
        std::vector<int64_t> totals;
    };

    /// What is kept of one frame while any step may still look at it.
    struct Job {
        std::vector<DeviceFrame> inputs;
        /// The caller's destination, if any, and the result's time and metadata.
        Frame result;
        /// By handler.
        Snapshot settings;
        std::map<int, Metadata> notes;
        /// By the node that made them.
        std::map<int, Readback> statistics;
        std::vector<TimedEvent> timed;
    };

    template <typename Work>
    void abandoning_on_error(Work work);
    void start_stream();
    void tick(int64_t now);
    /// Moves `last`, the event that the next flight must follow, past any hooks that this queues.
    void retire(int64_t now, CLEvent& last);
    void run_host_step(const Step& step, int64_t frame);
    void send_host_planes(const Step& step, int64_t frame);
    /// Gives no event if the step's results are still good.
    CLEvent launch(size_t index, int64_t frame);
    DevicePlane bind(const Binding& binding, int64_t frame);
    std::vector<float> derive_coefficients(const Step& step, int64_t frame);
    FrameState frame_state(int handler, int64_t frame);
    /// The nearest frame that the stream has.
    int64_t clamped(int64_t frame) const { return std::clamp<int64_t>(frame, 0, pushed_ - 1); }
    Job& job(int64_t frame) { return jobs_.at(jobs_.size() - (pushed_ - frame)); }

    Ref<CLContext> context_;
    Plan plan_;
    bool profiling_;
    ResultQueue& results_;
    Transfers transfers_;
    Ref<FramePool> output_pool_;
    /// By step; null for host steps.
    std::vector<Ref<CLImageKernel>> kernels_;
    /// On a CPU, what `rings_` lie in.
    std::vector<Ref<Memory>> ring_memory_;
    std::vector<std::vector<CLBuffer>> rings_;

    /// By step, for those that keep their results: the coefficients that gave them.
    std::map<size_t, std::vector<float>> kept_;

    int64_t pushed_ = 0;
    std::deque<Job> jobs_;
    /// Uploads that the next kernel must wait for.
    std::vector<CLEvent> uploads_;
    /// No longer needed by steps to come, but perhaps by those queued. The next flight takes them along.
    Holds retired_;
    DeviceFrame output_;
};

}  // namespace clumen
