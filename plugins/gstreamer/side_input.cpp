#include "plugins/gstreamer/side_input.h"

#include <algorithm>

namespace clumen::gst {

std::optional<Span> Span::of(const GstSegment& segment, GstClockTime time, GstClockTime duration) {
    if (segment.format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID(time)) return Span{};
    const bool lasts = GST_CLOCK_TIME_IS_VALID(duration);
    GstClockTime from = 0;
    GstClockTime to = 0;
    if (!gst_segment_clip(&segment, GST_FORMAT_TIME, time, lasts ? time + duration : time, &from, &to))
        return std::nullopt;
    from = gst_segment_to_running_time(&segment, GST_FORMAT_TIME, from);
    to = gst_segment_to_running_time(&segment, GST_FORMAT_TIME, to);
    // Played backwards, a buffer's end comes first.
    return Span{std::min(from, to), lasts ? std::max(from, to) : GST_CLOCK_TIME_NONE};
}

void SideInput::add(Owned<GstBuffer> buffer) {
    const auto span = Span::of(segment_, GST_BUFFER_PTS(buffer.get()), GST_BUFFER_DURATION(buffer.get()));
    if (span) waiting_.push_back({{std::move(buffer), video_.value()}, *span});
}

void SideInput::note(GstEvent* event) {
    switch (GST_EVENT_TYPE(event)) {
        case GST_EVENT_CAPS: {
            GstCaps* caps = nullptr;
            gst_event_parse_caps(event, &caps);
            video_.reset();
            video_.emplace(caps);
            break;
        }
        case GST_EVENT_SEGMENT:
            gst_event_copy_segment(event, &segment_);
            ended_ = false;
            break;
        case GST_EVENT_GAP: {
            GstClockTime time = 0;
            GstClockTime duration = 0;
            gst_event_parse_gap(event, &time, &duration);
            if (const auto gap = Span::of(segment_, time, duration); gap && GST_CLOCK_TIME_IS_VALID(gap->end))
                quiet_until_ = gap->end;
            break;
        }
        case GST_EVENT_FLUSH_STOP:
            waiting_.clear();
            current_.span = {};
            segment_ = {};
            quiet_until_ = 0;
            ended_ = false;
            break;
        case GST_EVENT_EOS:
        case GST_EVENT_SEGMENT_DONE:
        case GST_EVENT_STREAM_GROUP_DONE:
            ended_ = true;
            break;
        default:
            break;
    }
}

void SideInput::copy_buffers() {
    const auto copy = [](Sample& sample) {
        if (!sample.buffer || sample.video.memory != MemoryKind::System) return;
        // Copying fails where the device cannot map the buffer.
        if (Owned<GstBuffer> own{gst_buffer_copy_deep(sample.buffer.get())}) sample.buffer = std::move(own);
    };
    copy(current_.sample);
    for (Entry& entry : waiting_) copy(entry.sample);
}

void SideInput::take_next() {
    current_ = std::move(waiting_.front());
    waiting_.pop_front();
    if (GST_CLOCK_TIME_IS_VALID(current_.span.end)) quiet_until_ = std::max(quiet_until_, current_.span.end);
}

bool SideInput::advance(GstClockTime time) {
    const auto distance = [&](GstClockTime other) { return std::abs(GST_CLOCK_DIFF(time, other)); };
    for (; !waiting_.empty(); take_next()) {
        const GstClockTime next = waiting_.front().span.start;
        if (!GST_CLOCK_TIME_IS_VALID(time) || !GST_CLOCK_TIME_IS_VALID(next)) {
            take_next();
            return true;
        }
        const GstClockTime now = current_.span.start;
        if (GST_CLOCK_TIME_IS_VALID(now) && next > time && distance(next) >= distance(now)) return true;
    }
    if (ended_) return true;
    if (!GST_CLOCK_TIME_IS_VALID(time)) return false;
    const GstClockTime now = current_.span.start;
    if (!GST_CLOCK_TIME_IS_VALID(now)) return quiet_until_ > time;
    // Within a gap the frame before it serves, however near the next may be.
    const bool in_gap = quiet_until_ != current_.span.end;
    return now >= time || (quiet_until_ > time && (in_gap || distance(quiet_until_) >= distance(now)));
}

}  // namespace clumen::gst
