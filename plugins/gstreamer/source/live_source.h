#pragma once

#include <atomic>
#include <mutex>

#include <gst/base/gstbasesrc.h>

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/source/buffers.h"
#include "plugins/gstreamer/source/feed.h"

namespace clumen::gst {

/// What clumensrc does between READY and PLAYING. Failures throw.
class LiveSource {
public:
    LiveSource(GstBaseSrc* element, std::unique_ptr<Feed> feed);

    /// These may be called from any thread.
    Owned<GstCaps> caps(GstCaps* filter) const;
    /// False until there is a mode.
    bool answer_latency(GstQuery* query) const;
    uint64_t dropped() const { return dropped_; }
    /// Ends a wait in `create`, and any later one until `allow_waits`.
    void end_waits();
    void allow_waits();
    /// Has the next `create` discard what the camera took during a pause.
    void resume() { resumed_ = true; }

    /// These are for the streaming thread.
    void negotiate();
    void read_allocation(GstQuery* query);
    /// Null if the wait was ended.
    Owned<GstBuffer> create();

private:
    void stamp(GstBuffer* buffer, const v4l2::Shot& shot);
    void report_drops(GstBuffer* buffer);

    GstBaseSrc* element_;
    std::unique_ptr<Feed> feed_;
    ImportAnchors anchors_;
    const Owned<GstCaps> offered_;
    /// Whether the feed is in the mode of the pad's caps. A change that fails leaves it in none.
    bool negotiated_ = false;
    /// Nothing for MJPEG.
    std::optional<VideoCaps> video_;
    bool peer_reads_meta_ = false;
    GstClockTime earliest_ = 0;
    v4l2::Drops drops_;
    uint64_t given_ = 0;

    std::atomic<GstClockTime> period_ = GST_CLOCK_TIME_NONE;
    std::atomic<int> depth_ = 0;
    std::atomic<uint64_t> dropped_ = 0;
    std::atomic<bool> resumed_ = false;
    std::mutex mutex_;
    std::stop_source stop_;
};

}  // namespace clumen::gst
