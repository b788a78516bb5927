#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/combined_coefficients.h>
#include <clumen/pipeline/regions.h>
#include <clumen/pipeline/run/executor.h>
#include <clumen/pipeline/run/fused_kernel.h>

namespace clumen {
namespace {

Ref<CLImageKernel> create_kernel(CLContext& context, const Dataflow& flow, const Step& step) {
    if (step.generated) return make_ref<FusedKernel>(context, flow, step);
    const auto* pass = flow.nodes[step.node].as<Pass>();
    return pass ? pass->create(context) : nullptr;
}

size_t statistics_bytes(const Step& step) {
    return step.statistics.written() * sizeof(int64_t);
}

/// Ends a kernel's hold on one frame's buffers, which may be imported, pooled or the caller's own memory.
class Loan {
public:
    Loan(CLKernel& kernel, const KernelCall& call) : kernel_(kernel), call_(call) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    ~Loan() {
        for (const auto* planes : {&call_.inputs, &call_.outputs})
            for (const DevicePlane& plane : *planes) kernel_.drop_buffer(plane.buffer);
        kernel_.drop_buffer(call_.statistics);
    }

private:
    CLKernel& kernel_;
    const KernelCall& call_;
};

void copy_timing(const Frame& from, Frame& to) {
    to.timestamp = from.timestamp;
    to.duration = from.duration;
    to.metadata = from.metadata;
    to.capture = from.capture;
}

}  // namespace

Executor::Executor(Ref<CLContext> context, Plan plan, bool profiling, ResultQueue& results)
    : context_(std::move(context)),
      plan_(std::move(plan)),
      profiling_(profiling),
      results_(results),
      transfers_(context_, profiling),
      output_pool_(make_ref<FramePool>(context_, plan_.flow.output)) {
    const DeviceInfo& device = context_->device()->info();
    for (const BufferPlan& buffer : plan_.buffers) {
        auto& ring = rings_.emplace_back();
        for (int i = 0; i < buffer.ring; ++i) {
            // A CPU runtime's own memory has small pages.
            const bool own = device.type == DeviceType::Cpu && buffer.bytes <= device.max_allocation_bytes;
            void* host = own ? ring_memory_.emplace_back(Memory::allocate(buffer.bytes))->host() : nullptr;
            ring.push_back(context_->create_buffer(buffer.bytes, "a plane between kernels",
                                                   CL_MEM_READ_WRITE | (own ? CL_MEM_USE_HOST_PTR : 0),
                                                   host));
        }
    }
    for (const Step& step : plan_.steps) kernels_.push_back(create_kernel(*context_, plan_.flow, step));
}

Executor::~Executor() {
    transfers_.settle();
}

std::vector<StepTime> Executor::profile_rows() const {
    std::vector<StepTime> rows{{"upload", false}};
    for (const Step& step : plan_.steps) rows.push_back({step.summary.name});
    rows.push_back({"download", false});
    return rows;
}

template <typename Work>
void Executor::abandoning_on_error(Work work) {
    try {
        work();
    } catch (...) {
        abandon_stream();
        throw;
    }
}

void Executor::start_stream() {
    for (const auto& handler : plan_.flow.handlers) handler->reset();
    for (size_t index = 0; index < rings_.size(); ++index)
        if (plan_.buffers[index].starts_zeroed)
            transfers_.issued(transfers_.compute().zero(rings_[index].back(), plan_.buffers[index].bytes));
}

void Executor::push(const std::vector<Frame>& inputs, const Frame& destination, Snapshot settings) {
    abandoning_on_error([&] {
        if (pushed_ == 0) start_stream();
        Job& added = jobs_.emplace_back(Job{.result = destination});
        ++pushed_;
        copy_timing(inputs.front(), added.result);
        added.settings = std::move(settings);
        const size_t earlier = uploads_.size();
        for (const Frame& input : inputs) added.inputs.push_back(transfers_.upload(input, uploads_));
        for (size_t i = earlier; profiling_ && i < uploads_.size(); ++i)
            added.timed.push_back({0, uploads_[i]});
        tick(pushed_ - 1);
    });
}

void Executor::end_stream() {
    abandoning_on_error([&] {
        for (int64_t now = pushed_; pushed_ > 0 && now < pushed_ + plan_.latency(); ++now) tick(now);
        results_.wait_for_device(0);
    });
    abandon_stream();
}

void Executor::abandon_stream() noexcept {
    try {
        for (const Job& held : jobs_)
            for (const DeviceFrame& input : held.inputs) transfers_.release(input);
    } catch (...) {  // The stream is over either way, and whatever ended it has been reported.
    }
    transfers_.settle();
    pushed_ = 0;
    jobs_.clear();
    kept_.clear();
    uploads_.clear();
    retired_.clear();
    output_ = {};
}

void Executor::tick(int64_t now) {
    const int64_t finishing = now - plan_.latency();
    CLEvent written;
    for (size_t index = 0; index < plan_.steps.size(); ++index) {
        const Step& step = plan_.steps[index];
        const int64_t frame = now - step.delay;
        if (frame != clamped(frame)) continue;
        if (index + 1 == plan_.steps.size()) {
            const Frame& destination = job(frame).result;
            output_ =
                transfers_.prepare_output(destination ? destination : output_pool_->acquire(), !destination);
        }
        if (kernels_[index]) {
            if (CLEvent launched = launch(index, frame)) written = std::move(launched);
        } else if (step.outputs.empty()) {
            run_host_step(step, frame);
        } else {
            send_host_planes(step, frame);
        }
    }

    Flight flight{output_.frame};
    if (finishing >= 0) {
        Job& finished = job(finishing);
        copy_timing(std::exchange(finished.result, {}), flight.frame);
        const Dataflow& flow = plan_.flow;
        place_regions(flight.frame.metadata, flow.framing, flow.output.width, flow.output.height);
        flight.frame.ready = {};
        flight.timed = std::move(finished.timed);
    }
    retire(now, written);
    if (finishing >= 0) {
        const std::vector<CLEvent> downloads = transfers_.download(output_, written);
        flight.done = downloads.empty() ? written : downloads.back();
        for (size_t i = 0; profiling_ && output_.staging[0] && i < output_.planes.size(); ++i)
            flight.timed.push_back({plan_.steps.size() + 1, downloads[i]});
        output_.move_holds_to(retired_);
        flight.holds = std::exchange(retired_, {});
        flight.commands = transfers_.take_issued();
        results_.add(std::move(flight));
    }
    transfers_.flush();
}

void Executor::retire(int64_t now, CLEvent& last) {
    const int64_t oldest = pushed_ - std::ssize(jobs_);
    if (const int64_t frame = now - plan_.input_lifetime; frame >= oldest && frame < pushed_) {
        for (DeviceFrame& input : job(frame).inputs) {
            if (const CLEvent released = transfers_.release(input)) last = released;
            input.move_holds_to(retired_);
        }
    }
    // Past the end of a stream, its last frame is still read.
    if (now >= pushed_ || now - oldest < std::max(plan_.input_lifetime, plan_.statistics_lifetime)) return;
    for (const auto& [node, readback] : jobs_.front().statistics)
        retired_.insert(retired_.end(), {readback.device, readback.host});
    jobs_.pop_front();
}

FrameState Executor::frame_state(int handler, int64_t frame) {
    static const Settings none;
    Job& current = job(frame);
    const Settings& settings = handler < 0 ? none : *current.settings[handler];
    Frame& result = current.result;
    return {frame, settings, result.metadata, current.notes[handler], result.capture, result.timestamp};
}

void Executor::run_host_step(const Step& step, int64_t frame) {
    const Node& node = plan_.flow.nodes[step.node];
    const HostStep& work = *node.as<HostStep>();
    if (!work.statistics) return work.run(frame_state(node.handler, frame), {});
    const Step& maker = *std::ranges::find(plan_.steps, work.statistics->id, &Step::node);
    Readback& readback = job(clamped(frame + work.frame_offset)).statistics.at(maker.node);
    std::vector<int64_t>& totals = readback.totals;
    if (totals.empty()) {
        transfers_.flush();
        readback.read.wait();
        const auto [kept, row_length, rows] = maker.statistics;
        const auto* written = reinterpret_cast<const int64_t*>(readback.host->host());
        // With nothing to add up, what may be megabytes need not be copied.
        if (row_length == 0) return work.run(frame_state(node.handler, frame), {written, kept});
        totals.assign(written, written + kept + row_length);
        for (size_t row = 1; row < rows; ++row)
            for (size_t i = 0; i < row_length; ++i) totals[kept + i] += written[kept + row * row_length + i];
    }
    work.run(frame_state(node.handler, frame), totals);
}

void Executor::send_host_planes(const Step& step, int64_t frame) {
    const Node& node = plan_.flow.nodes[step.node];
    const HostPlanes& work = *node.as<HostPlanes>();
    size_t count = 0;
    for (const Grid& grid : work.grids) count += grid.samples();
    auto* samples =
        reinterpret_cast<float*>(retired_.emplace_back(transfers_.host_block(count * sizeof(float)))->host());
    work.fill(frame_state(node.handler, frame), {samples, count});
    for (size_t index = 0; index < work.grids.size(); samples += work.grids[index++].samples()) {
        const DevicePlane plane = bind(step.outputs[index], frame);
        const size_t row = plane.width * sizeof(float);
        transfers_.issued(transfers_.compute().write(
            plane.buffer, samples, {row, static_cast<size_t>(plane.height), row, plane.pitch}));
    }
}

std::vector<float> Executor::derive_coefficients(const Step& step, int64_t frame) {
    const auto derive = [&](const Coefficients& part) {
        Numbers values = part.derive(frame_state(part.handler, frame));
        if (values.size() != part.count)
            fail(ErrorCode::Internal, "a stage of {} declares {} coefficients but derives {}",
                 step.summary.name, part.count, values.size());
        return values;
    };
    std::vector<float> all;
    for (const Coefficients& coefficients : step.coefficients) {
        if (coefficients.count == 0) continue;
        const Numbers values = derive_for(coefficients, derive);
        all.insert(all.end(), values.begin(), values.end());
    }
    return all;
}

DevicePlane Executor::bind(const Binding& binding, int64_t frame) {
    if (binding.kind == Binding::Kind::Output) return output_.planes[binding.memory_plane];
    frame += binding.frame_offset;
    if (binding.kind == Binding::Kind::Input)
        return job(clamped(frame)).inputs[binding.index].planes.at(binding.memory_plane);
    const std::vector<CLBuffer>& ring = rings_[plan_.buffer_of.at(binding.index)];
    const Grid& grid = plan_.flow.planes[binding.index].grid;
    const CLBuffer& buffer = binding.feedback && frame < 0 ? ring.back() : ring[clamped(frame) % ring.size()];
    return {buffer, 0, float_pitch(grid), grid.columns(), grid.rows()};
}

CLEvent Executor::launch(size_t index, int64_t frame) {
    const Step& step = plan_.steps[index];
    CLCommandQueue& queue = transfers_.compute();
    KernelCall call{.coefficients = derive_coefficients(step, frame)};
    if (step.keeps_results) {
        const auto [kept, fresh] = kept_.try_emplace(index);
        if (std::exchange(kept->second, call.coefficients) == call.coefficients && !fresh) return {};
    }
    for (const Binding& binding : step.inputs) call.inputs.push_back(bind(binding, frame));
    for (const Binding& binding : step.outputs) call.outputs.push_back(bind(binding, frame));
    Readback* readback = step.statistics.written() ? &job(frame).statistics[step.node] : nullptr;
    if (readback) {
        readback->device = transfers_.device_block(statistics_bytes(step));
        call.statistics = readback->device->buffer(*context_);
        if (!step.generated) transfers_.issued(queue.zero(call.statistics, statistics_bytes(step)));
    }

    const Loan loan(*kernels_[index], call);
    kernels_[index]->prepare(call);
    CLEvent launched =
        transfers_.issued(queue.launch(*kernels_[index], uploads_, formatted("frame {}", frame)));
    uploads_.clear();
    if (profiling_) job(frame).timed.push_back({index + 1, launched});
    if (readback)
        readback->host = transfers_.read_back(readback->device, statistics_bytes(step), readback->read);
    return launched;
}

}  // namespace clumen
