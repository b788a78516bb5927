#pragma once

#include <condition_variable>
#include <functional>
#include <map>

#include "plugins/gstreamer/side_input.h"

namespace clumen::gst {

/// An element's inputs after the first. Each has a streaming thread of its own, which waits here until the
/// first input's thread gathers its frames. Thread-safe.
///
/// This is not a `GstAggregator`, which would need the source pad's task, caps and events to itself.
class Aggregator {
public:
    /// Gathered from each input, by rising pad number. Nothing if the wait was ended.
    using Samples = std::optional<std::vector<Sample>>;

    explicit Aggregator(GstPad* source) : element_(GST_PAD_PARENT(source)), source_(source) {}

    void add(GstPad* pad, unsigned number);
    /// Once the pad has shut down.
    void remove(GstPad* pad);
    std::vector<Owned<GstPad>> pads() const;
    size_t count() const;

    /// For those pads' own functions.
    GstFlowReturn chain(GstPad* pad, Owned<GstBuffer> buffer);
    void event(GstPad* pad, GstEvent* event);
    void set_flushing(GstPad* pad, bool flushing);
    void return_buffers(GstPad* pad);

    /// Waits a few seconds for there to be more than `count` pads, as behind a `decodebin`. False if there
    /// are not.
    bool await_pad(size_t count);
    /// Waits until every input has caps. Throws if one ends first.
    Samples await_caps();
    /// The frames that go with one of the first input's at this running time. In a live pipeline, an input
    /// that is more than `patience` late repeats its frame, or gives a null buffer if it has had none. Throws
    /// if one ends with none.
    Samples gather(GstClockTime time, GstClockTime patience);

    /// What the first input is doing.
    enum class Lead { Flowing, Flushing, Ended };
    void follow(Lead lead);
    /// Takes back `Lead::Ended`, as the first input goes on with another stream.
    void resume();
    bool is_interrupted() const;

    /// Sends a seek up `first`, and then up the others if that took it.
    bool seek(GstPad* first, Owned<GstEvent> event);
    /// Upstream's latency may have changed.
    void forget_latency();
    /// Once all pads have shut down: drops their frames.
    void stop();

private:
    struct Slot {
        GstPad* pad = nullptr;
        SideInput input;
        bool flushing = false;
        /// Whether `wait` has what it needs of this one.
        bool settled = false;
    };
    using Lock = std::unique_lock<std::mutex>;

    Slot* find(GstPad* pad);
    /// Until `settle` has been true of each input, or `give_up` is. False if it was interrupted.
    bool wait(Lock& lock, const std::function<bool(SideInput&)>& settle,
              const std::function<bool()>& give_up);
    /// None if the pipeline is not live.
    GstClockTime upstream_latency();

    GstElement* element_;
    GstPad* source_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::map<unsigned, Slot> slots_;
    Lead lead_ = Lead::Flowing;
    /// While a seek is under way, some inputs have their old times and some their new.
    int seeks_ = 0;
    std::optional<GstClockTime> latency_;
};

}  // namespace clumen::gst
