#pragma once

#include <deque>

#include "plugins/gstreamer/caps.h"

namespace clumen::gst {

/// A buffer, and how to read it.
struct Sample {
    /// Null while only the caps have come.
    std::shared_ptr<GstBuffer> buffer;
    VideoCaps video;
};

/// When a buffer is shown, in running time. Either end is `GST_CLOCK_TIME_NONE` if that is not known.
struct Span {
    GstClockTime start = GST_CLOCK_TIME_NONE;
    GstClockTime end = GST_CLOCK_TIME_NONE;

    /// Nothing if it lies outside `segment`.
    static std::optional<Span> of(const GstSegment& segment, GstClockTime time, GstClockTime duration);
};

/// The frames of an input other than the first, waiting to be paired with the first's. Not thread-safe.
class SideInput {
public:
    /// How many frames may wait behind the one in use.
    static constexpr size_t capacity = 2;

    bool is_full() const { return waiting_.size() >= capacity; }
    /// Needs caps.
    void add(Owned<GstBuffer> buffer);
    /// Any serialized event. Throws for caps that clumen does not take.
    void note(GstEvent* event);
    /// Swaps its buffers for copies, so that upstream has them all back.
    void copy_buffers();

    /// Moves on to the frame that starts nearest to `time`, or with no time to the next one. Tells whether
    /// that is final: if not, a better frame may yet come.
    bool advance(GstClockTime time);

    /// The frame that it has come to. That outlasts a flush and the end of the stream.
    const Sample& current() const { return current_.sample; }
    const std::optional<VideoCaps>& video() const { return video_; }
    bool has_ended() const { return ended_; }

private:
    struct Entry {
        Sample sample;
        Span span;
    };

    void take_next();

    std::optional<VideoCaps> video_;
    GstSegment segment_{};
    Entry current_;
    std::deque<Entry> waiting_;
    /// No frame is to come that starts before this.
    GstClockTime quiet_until_ = 0;
    bool ended_ = false;
};

}  // namespace clumen::gst
