// Where a buffer's planes are.
#pragma once

#include <clumen/image/frame.h>

#include "plugins/gstreamer/caps.h"

namespace clumen::gst {

/// From the buffer's `GstVideoMeta`, or else from the caps. Throws unless the buffer holds a picture of
/// `shape`.
std::vector<PlaneLayout> checked_layout(GstBuffer* buffer, const VideoCaps& video, const FrameFormat& shape);

/// A buffer's planes in the host's address space. `GstVideoFrame` would do, but knows no Bayer data.
class Mapping {
public:
    /// `buffer` must outlive it, which `owner` may see to.
    Mapping(GstBuffer* buffer, const std::vector<PlaneLayout>& layout, GstMapFlags access,
            std::shared_ptr<void> owner = {});

    const std::vector<HostPlane>& planes() const noexcept { return planes_; }

private:
    std::shared_ptr<void> owner_;
    /// Each unmaps itself.
    std::vector<std::shared_ptr<GstMapInfo>> maps_;
    std::vector<HostPlane> planes_;
};

}  // namespace clumen::gst
