#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/query.h>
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

/// Such a buffer may lie on pages that a kernel would crash on.
void check_writable(const Frame& destination, const CLContext& context) {
    for (const FramePlane& plane : destination.planes()) {
        if (plane.memory->host()) continue;
        const CLBuffer buffer = plane.memory->buffer(context);
        if (query<cl_mem_flags>(clGetMemObjectInfo, buffer.native(), CL_MEM_FLAGS) & CL_MEM_READ_ONLY)
            fail(ErrorCode::InvalidArgument, "the destination's buffer is read-only");
    }
}

void check_frames(const Dataflow& flow, const std::vector<Frame>& frames, const Frame& destination) {
    if (frames.size() != flow.inputs.size())
        fail(ErrorCode::InvalidArgument, "the pipeline takes {} frames at a time, not {}", flow.inputs.size(),
             frames.size());
    for (size_t i = 0; i < frames.size(); ++i) check_frame(frames[i], flow.inputs[i], "input");
    if (destination) check_frame(destination, flow.output, "destination");
    for (const Frame& frame : frames)
        if (frame.overlaps(destination))
            fail(ErrorCode::InvalidArgument,
                 "the destination overlaps an input frame; a pipeline cannot work in place");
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

    /// What `use` makes of the plan. A stored schedule may not suit a kernel that has been edited since.
    template <typename Use>
    auto with_plan(const std::vector<FrameFormat>& input_formats, const FrameFormat& output, Use use) const {
        const DeviceInfo& device = context->device()->info();
        Dataflow flow = chain.expand(input_formats, output, options.schedule.choices);
        const auto stored = options.use_autotune && options.schedule == Schedule{}
                                ? recall_schedule(*context, flow)
                                : std::nullopt;
        try {
            if (stored) {
                Plan tuned = make_plan(chain.expand(input_formats, output, stored->choices), device, *stored);
                tuned.autotuned = true;
                return use(std::move(tuned));
            }
        } catch (const Error&) {  // If the default fails too, that is the failure to report.
        }
        auto untuned = use(make_plan(std::move(flow), device, options.schedule));
        if (stored)
            log(LogLevel::Warning,
                "this pipeline's stored tuning no longer builds; run clumen autotune again");
        return untuned;
    }

    /// Configures `pipeline` again if a handler has changed, without the edits that do not build.
    void catch_up(Pipeline& pipeline) const {
        while (executor && chain.structure_version() != version) {
            try {
                pipeline.configure(inputs, requested);
            } catch (const Error& error) {
                if (!chain.roll_back(error)) throw;
            }
        }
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

std::vector<PipelineLink> Pipeline::parse(std::string_view description, const Registry& registry) {
    return Chain(description, registry).links();
}

PlanSummary Pipeline::explain(const std::vector<FrameFormat>& inputs, const FrameFormat& output) const {
    return state_->with_plan(inputs, output, [](const Plan& plan) { return plan.summary(); });
}

FrameFormat Pipeline::configure(const std::vector<FrameFormat>& inputs, const FrameFormat& output) {
    State& state = *state_;
    // Read first: a change made while the chain expands must bring on another configure.
    const unsigned version = state.chain.structure_version();
    auto executor = state.with_plan(inputs, output, [&](Plan plan) {
        return std::make_unique<Executor>(state.context, std::move(plan), state.options.profile,
                                          state.results);
    });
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
    state.catch_up(*this);
    // One at a time, so that a broken edit does not take a good one down with it.
    for (const PipelineLink& link : links()) {
        link.handler->poll();
        state.catch_up(*this);
    }
    for (;; state.catch_up(*this)) {
        const Dataflow& flow = state.configured().plan().flow;
        check_frames(flow, frames, destination);
        check_writable(destination, *state.context);
        state.results.mark_start();
        state.results.wait_for_device(state.options.frames_in_flight - 1);
        if (auto settings = state.chain.snapshot(flow, state.version))
            return state.executor->push(frames, destination, std::move(*settings));
    }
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

const std::vector<PipelineLink>& Pipeline::links() const {
    return state_->chain.links();
}

std::vector<std::filesystem::path> Pipeline::files() const {
    return state_->chain.files();
}

std::vector<std::filesystem::path> Pipeline::files(std::string_view description, const Registry& registry) {
    return Chain(description, registry).files();
}

Ref<CLImageHandler> Pipeline::handler(std::string_view name) const {
    return state_->chain.find(name);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the pipeline does.
void Pipeline::set(std::string_view handler_name, std::string_view parameter, const Value& value) {
    handler(handler_name)->set(parameter, value);
}

void Pipeline::set(const std::vector<ParameterChange>& changes) {
    state_->chain.set(changes);
}

std::vector<StepTime> Pipeline::profile() const {
    return state_->results.profile();
}

}  // namespace clumen
