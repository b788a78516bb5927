// A camera's shots as buffers.
#pragma once

#include <map>

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/source/feed.h"

namespace clumen::gst {

/// The shot's own memory, which it holds: a dma-buf, where that has been exported.
Owned<GstBuffer> wrap_shot(const v4l2::Shot& shot);

/// `frame` views `shot`. It is copied only for a peer that reads no `GstVideoMeta` and expects another
/// layout.
Owned<GstBuffer> wrap_picture(const v4l2::Shot& shot, const Frame& frame, const VideoCaps& video,
                              bool peer_reads_meta);

/// Each shot is a new `GstMemory`, so the imports of the camera's dma-bufs would last for only one frame.
class ImportAnchors {
public:
    /// Has those of `buffer` last until `clear`.
    void attach(GstBuffer* buffer);
    /// Before the camera frees its buffers.
    void clear() { by_descriptor_.clear(); }

private:
    std::map<int, Owned<GstMemory>> by_descriptor_;
};

}  // namespace clumen::gst
