#pragma once

#include "plugins/gstreamer/aggregator.h"
#include "plugins/gstreamer/handlers.h"
#include "plugins/gstreamer/outlet.h"
#include "plugins/gstreamer/pools.h"
#include "plugins/gstreamer/qos.h"
#include "plugins/gstreamer/status.h"

namespace clumen::gst {

/// An element's data flow. Calls belong to the streaming thread unless they say otherwise, and may throw.
/// stream.cpp has the flow of buffers and events, stream_setup.cpp what a change of formats brings on, and
/// stream_inputs.cpp the inputs after the first.
class Stream {
public:
    Stream(GstPad* sink, GstPad* source, Handlers& handlers);

    GstFlowReturn chain(Owned<GstBuffer> buffer);
    /// An event on the sink pad. One that is not serialized may come from any thread.
    bool event(Owned<GstEvent> event);
    bool propose_allocation(GstQuery* query);
    /// Pushes every frame that is held back, and lets go of every input. History starts again.
    void drain();
    /// Waits until the frames that are not held back have been pushed.
    void catch_up() { note(outlet_.wait()); }

    /// These four from any thread. The first input's thread is the streaming thread.
    Ref<Recipe> recipe() const { return handlers_.recipe(); }
    Owned<GstPad> first_pad() const;
    void set_first_pad(GstPad* pad);
    bool propose_side_allocation(GstQuery* query) const;

    /// From any thread, as the source pad shuts down or a flush starts.
    void interrupt();
    /// Once both pads have: frees all that was made for the stream.
    void stop();

    Locked<Options> options;
    Locked<Status> status;
    Qos qos;
    Aggregator aggregator;

private:
    /// Warns if a stream of bytes, as from `filesrc`, has not been cut into frames.
    void check_framing(GstBuffer* buffer);
    /// False if it must be tried again, after negotiating.
    bool submit(GstBuffer* buffer, const Window& window);
    void send_queued();
    void pass_on(Owned<GstEvent> event);
    void flush();
    /// Keeps a failed push for the next `chain` to return.
    void note(GstFlowReturn flow);
    void show(Passage Status::*side, const Passage& passage);

    void set_caps(GstCaps* caps);
    /// Negotiates for the caps, unless the wait for the other inputs' is interrupted.
    void follow_caps();
    /// Takes back a change that the application made, with a warning, if that is why it fails.
    void negotiate(const Input& input);
    Output choose(const Recipe& recipe, const Input& input, const std::set<MemoryKind>& ruled_out) const;
    void adopt(const Ref<Recipe>& recipe, const Input& input);
    void install(const Ref<Recipe>& recipe, const Input& input, const Output& output);
    void open_device(MemoryKind output);
    void announce();

    Input input_for(const Window& window) const;
    /// Waits for the pads that the chain needs, and for their caps.
    std::optional<Input> await_input();
    GstClockTime patience() const;
    /// Gets the other inputs' frames for `buffer`. False if it must be dropped.
    bool gather(GstBuffer* buffer);
    void lend_others(std::vector<Frame>& frames) const;
    Error naming_inputs(const Error& error, const Input& input) const;

    GstElement* element_;
    mutable std::mutex sink_mutex_;
    Owned<GstPad> sink_;
    GstPad* source_;
    Handlers& handlers_;
    Outlet outlet_;

    /// All that `stop` forgets.
    struct Session {
        Lender input;
        Lender output;
        Owned<GstCaps> input_caps;
        /// The other inputs' formats, and during `chain` their frames.
        std::vector<Sample> others;
        Metadata light_levels;
        std::unique_ptr<OutputPool> pool;
        Ref<Engine> engine;
        GstSegment segment{};
        /// From the caps, or else from the latest buffer.
        GstClockTime frame_duration = GST_CLOCK_TIME_NONE;
        GstFlowReturn flow = GST_FLOW_OK;
        /// Whether upstream is, once it has been asked.
        std::optional<bool> live;
        /// Whether the frame before was dropped.
        bool skipped = false;
        /// Whether `check_framing` has warned.
        bool misframed = false;
        /// How many of its buffers upstream has been told that we keep.
        unsigned declared_inputs = 0;
    };
    Session now_;
};

}  // namespace clumen::gst
