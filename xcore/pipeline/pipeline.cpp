#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/pipeline.h>
#include <clumen/pipeline/plan/shape.h>
#include <clumen/pipeline/run/executor.h>
#include <clumen/pipeline/tune/stored_schedule.h>

namespace clumen {
namespace {

void check_frame(const Frame& frame, const FrameFormat& expected, std::string_view role) {
    const FrameFormat& found = frame.format();
    if (!frame) fail(ErrorCode::InvalidArgument, "the {} frame is empty", role);
    if (found.pixels != expected.pixels || found.width != expected.width || found.height != expected.height)
        fail(ErrorCode::InvalidArgument, "the {} frame is {}, but the pipeline is configured for {}", role,
             to_string(found), to_string(expected));
}

/// Whether two frames' planes lie in the same stretch of memory.
bool overlap(const Frame& a, const Frame& b) {
    const auto extent = [](const Frame& frame, int index) {
        const FramePlane& plane = frame.planes()[index];
        const FrameFormat& shape = frame.format();
        const uintptr_t begin = reinterpret_cast<uintptr_t>(plane.memory->host()) + plane.offset;
        return std::pair(begin, begin + plane.pitch * (shape.pixels.rows(index, shape.height) - 1) +
                                    shape.pixels.row_bytes(index, shape.width));
    };
    for (int i = 0; i < std::ssize(a.planes()); ++i) {
        for (int j = 0; j < std::ssize(b.planes()); ++j) {
            const Memory& first = *a.planes()[i].memory;
            const Memory& second = *b.planes()[j].memory;
            const bool comparable = &first == &second || (first.host() && second.host());
            if (comparable && extent(a, i).first < extent(b, j).second &&
                extent(b, j).first < extent(a, i).second)
                return true;
        }
    }
    return false;
}

}  // namespace

struct Pipeline::State {
    Ref<CLContext> context;
    PipelineOptions options;
    Chain chain;
    ResultQueue results;

    /// What `configure` was given, and the chain's version then.
    std::vector<FrameFormat> inputs;
    FrameFormat requested;
    unsigned version = 0;

    /// Guards the two below against other threads. The thread that pushes is their only writer.
    mutable std::mutex mutex;
    std::vector<Ref<FramePool>> input_pools;
    /// Last, so that it waits for the device before anything above is freed.
    std::unique_ptr<Executor> executor;

    Executor& configured() const {
        if (!executor)
            fail(ErrorCode::InvalidArgument, "the pipeline has no formats yet; call configure first");
        return *executor;
    }

    Plan plan(const std::vector<FrameFormat>& input_formats, const FrameFormat& output, bool tuning) const {
        const DeviceInfo& device = context->device()->info();
        Dataflow flow = chain.expand(input_formats, output, options.schedule.choices);
        const auto tuned =
            tuning && options.schedule == Schedule{} ? recall_schedule(*context, flow) : std::nullopt;
        if (!tuned) return make_plan(std::move(flow), device, options.schedule);
        Plan result = make_plan(chain.expand(input_formats, output, tuned->choices), device, *tuned);
        result.tuned = true;
        return result;
    }

    /// A stored schedule may not suit a kernel that has been edited since.
    std::unique_ptr<Executor> build(const std::vector<FrameFormat>& input_formats,
                                    const FrameFormat& output) {
        Plan first = plan(input_formats, output, options.use_tuning);
        const bool tuned = first.tuned;
        try {
            return std::make_unique<Executor>(context, std::move(first), options.profile, results);
        } catch (const Error&) {
            if (!tuned) throw;
        }
        auto untuned =
            std::make_unique<Executor>(context, plan(input_formats, output, false), options.profile, results);
        log(LogLevel::Warning, "this pipeline's stored tuning no longer builds; run clumen autotune again");
        return untuned;
    }

    std::vector<Ref<FramePool>> pools_for(const std::vector<FrameFormat>& formats) const {
        std::vector<Ref<FramePool>> pools;
        for (const FrameFormat& format : formats) {
            const size_t i = pools.size();
            const bool same = i < input_pools.size() && input_pools[i]->format() == format;
            pools.push_back(same ? input_pools[i] : make_ref<FramePool>(context, format));
        }
        return pools;
    }
};

Pipeline::Pipeline(Ref<CLContext> context, std::string_view description, const PipelineOptions& options,
                   const Registry& registry)
    : state_(new State{std::move(context), options, Chain(description, registry)}) {
    if (!state_->context) fail(ErrorCode::InvalidArgument, "a pipeline needs a context");
    if (options.frames_in_flight < 1) fail(ErrorCode::InvalidArgument, "frames_in_flight must be at least 1");
    check_schedule(options.schedule);
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::check(std::string_view description, const Registry& registry) {
    const Chain chain(description, registry);
}

PlanSummary Pipeline::explain(const std::vector<FrameFormat>& inputs, const FrameFormat& output) const {
    return state_->plan(inputs, output, state_->options.use_tuning).summary();
}

FrameFormat Pipeline::configure(const std::vector<FrameFormat>& inputs, const FrameFormat& output) {
    State& state = *state_;
    // Read first: a change made while the chain expands must bring on another configure.
    const unsigned version = state.chain.structure_version();
    auto executor = state.build(inputs, output);
    std::vector<Ref<FramePool>> pools = state.pools_for(executor->plan().flow.inputs);

    if (state.executor) state.executor->end_stream();
    state.results.reset_profile(executor->profile_rows());
    for (const std::string& warning : executor->plan().flow.warnings) log(LogLevel::Warning, warning);
    state.chain.configured();
    state.inputs = inputs;
    state.requested = output;
    state.version = version;
    const std::scoped_lock lock(state.mutex);
    state.input_pools.swap(pools);
    state.executor.swap(executor);
    return state.executor->plan().flow.output;
}

FrameFormat Pipeline::configure(const FrameFormat& input, const FrameFormat& output) {
    return configure(std::vector{input}, output);
}

PlanSummary Pipeline::plan() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->configured().plan().summary();
}

Frame Pipeline::acquire_input(size_t input) {
    const std::scoped_lock lock(state_->mutex);
    if (input >= state_->configured().plan().flow.inputs.size())
        fail(ErrorCode::InvalidArgument, "the pipeline has no input {}", input);
    return state_->input_pools[input]->acquire();
}

void Pipeline::push(const Frame& frame, const Frame& destination) {
    push(std::vector{frame}, destination);
}

void Pipeline::push(const std::vector<Frame>& frames, const Frame& destination) {
    State& state = *state_;
    state.chain.poll();
    while (state.executor && state.chain.structure_version() != state.version) {
        try {
            configure(state.inputs, state.requested);
        } catch (const Error& error) {
            if (!state.chain.roll_back(error)) throw;
        }
    }
    const Dataflow& flow = state.configured().plan().flow;
    if (frames.size() != flow.inputs.size())
        fail(ErrorCode::InvalidArgument, "the pipeline takes {} frames at a time, not {}", flow.inputs.size(),
             frames.size());
    for (size_t i = 0; i < frames.size(); ++i) check_frame(frames[i], flow.inputs[i], "input");
    if (destination) check_frame(destination, flow.output, "destination");

    for (const Frame& frame : frames)
        if (overlap(frame, destination))
            fail(ErrorCode::InvalidArgument,
                 "the destination overlaps an input frame; a pipeline cannot work in place");

    state.results.mark_start();
    state.results.wait_for_device(state.options.frames_in_flight - 1);
    state.executor->push(frames, destination);
}

std::optional<Frame> Pipeline::pull() {
    return state_->results.take(true);
}

std::optional<Frame> Pipeline::try_pull() {
    return state_->results.take(false);
}

std::optional<Frame> Pipeline::pull_queued() {
    return state_->results.take_queued();
}

std::optional<Frame> Pipeline::pull_or_end() {
    for (;;) {
        const bool more = state_->results.wait_for_frame_or_end();
        if (auto frame = pull(); frame || !more) return frame;
    }
}

void Pipeline::end_stream() {
    try {
        if (state_->executor) state_->executor->end_stream();
    } catch (...) {
        state_->results.mark_end();
        throw;
    }
    state_->results.mark_end();
}

std::vector<Frame> Pipeline::drain() {
    end_stream();
    std::vector<Frame> frames;
    while (auto frame = pull()) frames.push_back(std::move(*frame));
    return frames;
}

void Pipeline::flush() {
    if (state_->executor) state_->executor->abandon_stream();
    state_->results.clear();
    state_->results.mark_end();
}

Ref<CLImageHandler> Pipeline::handler(std::string_view name) const {
    return state_->chain.find(name);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the pipeline does.
void Pipeline::set(std::string_view handler_name, std::string_view parameter, const Value& value) {
    handler(handler_name)->set(parameter, value);
}

std::vector<StepTime> Pipeline::profile() const {
    return state_->results.profile();
}

}  // namespace clumen
