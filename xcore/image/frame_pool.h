#pragma once

#include <mutex>
#include <vector>

#include <clumen/image/frame.h>

namespace clumen {

/// Lends frames in the host memory that a device reaches fastest: pinned for a discrete GPU, shared
/// otherwise. A frame's memory comes back when its last copy is dropped, and may outlive the pool.
/// Thread-safe.
class CLUMEN_API FramePool : public RefCounted {
public:
    /// Frames are laid out as `FrameLayout::of(format, stride)`, so one read fills them from a file.
    FramePool(Ref<CLContext> context, const FrameFormat& format, size_t stride = 0);

    /// Never waits: the pool grows when all its frames are out. The pixels are whatever was there.
    Frame acquire();

    const FrameFormat& format() const noexcept { return format_; }
    /// How many frames the pool has made.
    size_t allocated() const;

private:
    Ref<CLContext> context_;
    FrameFormat format_;
    size_t stride_;
    size_t bytes_;
    mutable std::mutex mutex_;
    std::vector<Ref<Memory>> blocks_;
};

}  // namespace clumen
