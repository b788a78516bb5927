#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clumen/image/frame_pool.h>
#include <clumen/pipeline/registry.h>
#include <clumen/pipeline/schedule.h>

namespace clumen {

struct PipelineOptions {
    Schedule schedule;
    /// `push` waits while the device has this many frames unfinished.
    int frames_in_flight = 4;
    /// Times every kernel and transfer, for `Pipeline::profile`.
    bool profile = false;
    /// Where `schedule` is left as it is, takes the one that `autotune` stored for this chain, formats and
    /// device.
    bool use_autotune = true;
};

/// What a pipeline does with given formats.
struct PlanSummary {
    struct Step {
        enum class Kind { Fused, Pass, Host };

        Kind kind = Kind::Fused;
        std::string name;
        /// What it holds, in order, the planner's own conversions included.
        std::vector<std::string> stages;
        /// Size, lanes and tiles, in words.
        std::string shape;
        /// The OpenCL C of a fused kernel.
        std::string source;
    };

    std::vector<FrameFormat> inputs;
    FrameFormat output;
    std::vector<Step> steps;
    /// Frames that go in before the first comes out, less one.
    int latency = 0;
    /// A result depends on at most this many frames before its own, unless a handler is `unbounded`.
    int history = 0;
    /// The handlers that remember every frame since the stream began, if ever more faintly.
    std::vector<std::string> unbounded;
    /// How many pushes later an input frame is still read. Whoever lends frames needs that many to spare.
    int input_lifetime = 0;
    /// What handlers want the user to know. `configure` logs them.
    std::vector<std::string> warnings;
    /// Whether the schedule is one that `autotune` stored.
    bool autotuned = false;
};

/// Device time of one kernel, or of uploads or downloads, over the frames that have come out.
struct StepTime {
    std::string name;
    bool is_kernel = true;
    size_t frames = 0;
    double total_ms = 0;
    double last_ms = 0;
};

/// One of the handlers that a description names.
struct PipelineLink {
    /// Its `name=`, or empty.
    std::string label;
    Ref<CLImageHandler> handler;
};

/// The arguments of one `Pipeline::set`.
struct ParameterChange {
    std::string handler;
    std::string parameter;
    Value value;
};

/// A chain of handlers, compiled for a device, that frames stream through in order.
///
/// One thread may push while another pulls, and any thread may `set`. `configure`, `end_stream`, `drain` and
/// `flush` belong to the thread that pushes.
class CLUMEN_API Pipeline {
public:
    /// Parses `description`, such as "isp ! sharpen amount=0.6". An empty one only converts formats.
    Pipeline(Ref<CLContext> context, std::string_view description, const PipelineOptions& options = {},
             const Registry& registry = Registry::standard());
    Pipeline(Pipeline&&) noexcept;
    Pipeline& operator=(Pipeline&&) noexcept;
    /// Waits for the device to let go of the frames in flight.
    ~Pipeline();

    /// The handlers of a description, in order, with no device: to ask for their parameters or their `files`.
    /// It throws what the constructor would for a wrong description.
    static std::vector<PipelineLink> parse(std::string_view description,
                                           const Registry& registry = Registry::standard());

    /// The plan for these formats, without compiling it. Whatever `output` leaves out follows the chain: its
    /// size and colorimetry, and the input's pixel format, or `rgb` for Bayer data that has been developed.
    PlanSummary explain(const std::vector<FrameFormat>& inputs, const FrameFormat& output = {}) const;

    /// Plans and compiles, and returns the whole output format. In mid-stream it first ends the stream as
    /// `drain` does, and leaves those frames to be pulled. If it throws, the pipeline is as it was.
    FrameFormat configure(const std::vector<FrameFormat>& inputs, const FrameFormat& output = {});
    FrameFormat configure(const FrameFormat& input, const FrameFormat& output = {});

    /// The plan in use.
    PlanSummary plan() const;

    /// Lends a frame to fill and push, from a `FramePool` for that input.
    Frame acquire_input(size_t input = 0);

    /// Queues a frame, or one for each input; the first gives the result its time and metadata. Leave the
    /// pixels alone while the pipeline holds the frame. It waits only for the device, never for `pull`, so
    /// results gather until they are pulled. The result is written to `destination` if there is one, which
    /// must stay valid until it is pulled and may not overlap an input. The colorimetry is the configured
    /// one, whatever the frames' own formats say.
    void push(const Frame& frame, const Frame& destination = {});
    void push(const std::vector<Frame>& frames, const Frame& destination = {});

    /// Waits for the next result. Gives nothing if none can come without another `push` or a `drain`.
    std::optional<Frame> pull();
    /// The next result, if it is finished.
    std::optional<Frame> try_pull();

    /// The next result as soon as its work is queued. Its `ready` event says when the pixels are there, which
    /// lets other work on the device follow with no wait on the host.
    std::optional<Frame> pull_queued();

    /// For a thread that only pulls: waits for a result, pushed yet or not. Gives nothing once the stream has
    /// ended and all its frames have been pulled.
    std::optional<Frame> pull_or_end();

    /// Brings out the frames held back, and leaves them to be pulled. The next `push` starts a new stream.
    void end_stream();
    /// Ends the stream and returns every frame not yet pulled.
    std::vector<Frame> drain();
    /// Ends the stream and drops every frame not yet pulled, as after a seek.
    void flush();

    /// In the description's order.
    const std::vector<PipelineLink>& links() const;
    /// The files that the handlers read, as far as their parameters now say.
    std::vector<std::filesystem::path> files() const;
    static std::vector<std::filesystem::path> files(std::string_view description,
                                                    const Registry& registry = Registry::standard());

    /// The handler with this `name=` label, or else the first of this kind.
    Ref<CLImageHandler> handler(std::string_view name) const;
    /// A live parameter changes from the next frame pushed. Any other makes that `push` configure again.
    void set(std::string_view handler_name, std::string_view parameter, const Value& value);
    /// All hold from the same frame. A wrong name or value among them changes nothing.
    void set(const std::vector<ParameterChange>& changes);

    /// Empty unless `PipelineOptions::profile` is on.
    std::vector<StepTime> profile() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace clumen
