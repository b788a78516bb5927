#include "plugins/gstreamer/qos.h"

#include <algorithm>

namespace clumen::gst {

void Qos::note(GstEvent* qos) {
    GstClockTimeDiff lateness = 0;
    GstClockTime time = GST_CLOCK_TIME_NONE;
    const std::scoped_lock lock(mutex_);
    gst_event_parse_qos(qos, nullptr, &state_.proportion, &lateness, &time);
    state_.earliest = time;
    if (GST_CLOCK_TIME_IS_VALID(time))
        state_.earliest = std::max<gint64>(static_cast<gint64>(time) + lateness, 0);
}

void Qos::reset() {
    const std::scoped_lock lock(mutex_);
    state_ = {};
}

bool Qos::admit(GstElement* element, const GstSegment& segment, GstBuffer* buffer) {
    if (segment.format != GST_FORMAT_TIME) return true;
    const GstClockTime pts = GST_BUFFER_PTS(buffer);
    const GstClockTime due = gst_segment_to_running_time(&segment, GST_FORMAT_TIME, pts);
    std::unique_lock lock(mutex_);
    const bool late =
        GST_CLOCK_TIME_IS_VALID(due) && GST_CLOCK_TIME_IS_VALID(state_.earliest) && due < state_.earliest;
    ++(late ? state_.dropped : state_.processed);
    if (!late) return true;
    const State now = state_;
    lock.unlock();

    GstMessage* message = gst_message_new_qos(GST_OBJECT(element), FALSE, due,
                                              gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, pts), pts,
                                              GST_BUFFER_DURATION(buffer));
    gst_message_set_qos_values(message, GST_CLOCK_DIFF(due, now.earliest), now.proportion, 1'000'000);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, now.processed, now.dropped);
    gst_element_post_message(element, message);
    return false;
}

}  // namespace clumen::gst
