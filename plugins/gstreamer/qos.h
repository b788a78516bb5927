#pragma once

#include <mutex>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// Finds the frames that a sink would drop anyway. Thread-safe.
class Qos {
public:
    void note(GstEvent* qos);
    void reset();

    /// Counts the frame. If it is too late, posts a QoS message and returns false.
    bool admit(GstElement* element, const GstSegment& segment, GstBuffer* buffer);

private:
    struct State {
        /// The running time before which frames are late.
        GstClockTime earliest = GST_CLOCK_TIME_NONE;
        double proportion = 1;
        guint64 processed = 0;
        guint64 dropped = 0;
    };

    std::mutex mutex_;
    State state_;
};

}  // namespace clumen::gst
