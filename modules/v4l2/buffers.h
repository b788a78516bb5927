#pragma once

#include <chrono>

#include <clumen/image/memory.h>

#include "modules/v4l2/video_node.h"

namespace clumen::v4l2 {

/// One plane of a buffer that the driver has filled.
struct Payload {
    /// The driver's memory, mapped. The buffer is not queued again while anyone holds this.
    Ref<Memory> memory;
    /// The same memory as a dma-buf, which is open while `memory` is held; -1 if it was not exported.
    int dma_buf = -1;
    size_t offset = 0;
    /// Where the data ends, from the start of `memory`.
    size_t end = 0;
};

struct Filled {
    std::vector<Payload> planes;
    uint32_t sequence = 0;
    /// On the monotonic clock.
    std::chrono::nanoseconds time{};
    bool damaged = false;
};

/// A driver's buffers, streaming for as long as this lives. Their memory may outlive it. Not thread-safe.
///
/// Each plane has one `Memory` for good, so that OpenCL's alias of it is made only once. As in a `FramePool`,
/// a buffer is free when nobody else holds that.
class Buffers {
public:
    /// The driver may give more or fewer than `count`.
    Buffers(const VideoNode& node, int count, bool exported);
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    ~Buffers() { release(); }

    /// Nothing if no buffer is full.
    std::optional<Filled> dequeue();
    /// Queues the buffers that have become free. Returns how many the driver has.
    int requeue();
    /// For a queue that the driver has given up.
    [[noreturn]] void fail_stream() const;

private:
    struct Buffer {
        std::vector<Payload> planes;
        bool queued = false;
    };

    Buffer map(uint32_t index, bool exported) const;
    void release() noexcept;

    const VideoNode& node_;
    std::vector<Buffer> buffers_;
};

}  // namespace clumen::v4l2
