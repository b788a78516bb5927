#include "modules/v4l2/buffers.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

/// The argument of the buffer ioctls, in either API.
struct BufferCall {
    BufferCall(const VideoNode& node, uint32_t index)
        : buffer{.index = index, .type = node.buffer_type(), .memory = V4L2_MEMORY_MMAP} {
        if (!node.is_multi_planar()) return;
        buffer.m.planes = array.data();
        buffer.length = array.size();
    }
    BufferCall(const BufferCall&) = delete;
    BufferCall& operator=(const BufferCall&) = delete;

    v4l2_plane plane(size_t index) const {
        if (V4L2_TYPE_IS_MULTIPLANAR(buffer.type)) return array.at(index);
        return {buffer.bytesused, buffer.length, {buffer.m.offset}};
    }
    size_t plane_count() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer.type) ? buffer.length : 1; }

    std::array<v4l2_plane, VIDEO_MAX_PLANES> array{};
    v4l2_buffer buffer;
};

std::chrono::nanoseconds time_of(const v4l2_buffer& buffer) {
    const auto stamped =
        std::chrono::seconds(buffer.timestamp.tv_sec) + std::chrono::microseconds(buffer.timestamp.tv_usec);
    const bool is_monotonic =
        (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    return is_monotonic && stamped.count() > 0 ? stamped
                                               : std::chrono::steady_clock::now().time_since_epoch();
}

}  // namespace

Buffers::Buffers(const VideoNode& node, int count, bool exported) : node_(node) {
    v4l2_requestbuffers request{static_cast<uint32_t>(count), node.buffer_type(), V4L2_MEMORY_MMAP};
    node.demand(VIDIOC_REQBUFS, &request, "get buffers from");
    try {
        if (request.count < 2)
            fail(ErrorCode::Io, "'{}' has memory for fewer than 2 frames; try a smaller size", node.path());
        for (uint32_t index = 0; index < request.count; ++index) buffers_.push_back(map(index, exported));
        requeue();
        node.demand(VIDIOC_STREAMON, &request.type, "start");
    } catch (...) {
        release();
        throw;
    }
}

Buffers::Buffer Buffers::map(uint32_t index, bool exported) const {
    BufferCall call(node_, index);
    node_.demand(VIDIOC_QUERYBUF, &call.buffer, "get buffers from");
    Buffer buffer;
    for (uint32_t number = 0; number < call.plane_count(); ++number) {
        v4l2_exportbuffer exporting{node_.buffer_type(), index, number, O_RDWR | O_CLOEXEC, -1};
        if (exported) node_.demand(VIDIOC_EXPBUF, &exporting, "export dma-bufs from");
        const auto dma_buf = std::make_shared<Descriptor>(exporting.fd);
        const size_t length = call.plane(number).length;
        void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, node_.descriptor(),
                           call.plane(number).m.mem_offset);
        if (start == MAP_FAILED) node_.fail_to("map the buffers of");
        std::shared_ptr<void> mapping(start, [length, dma_buf](void* address) { munmap(address, length); });
        buffer.planes.push_back({make_ref<Memory>(start, length, std::move(mapping)), exporting.fd});
    }
    return buffer;
}

void Buffers::release() noexcept {
    v4l2_requestbuffers none{0, node_.buffer_type(), V4L2_MEMORY_MMAP};
    ioctl(node_.descriptor(), VIDIOC_STREAMOFF, &none.type);
    buffers_.clear();
    // From Linux 5.0, this leaves any buffer that a frame still maps to that frame.
    ioctl(node_.descriptor(), VIDIOC_REQBUFS, &none);
}

std::optional<Filled> Buffers::dequeue() {
    BufferCall call(node_, 0);
    if (!node_.ask(VIDIOC_DQBUF, &call.buffer)) {
        if (errno == EAGAIN) return std::nullopt;
        if (errno == EIO) fail_stream();
        node_.fail_to("capture from");
    }
    Buffer& buffer = buffers_.at(call.buffer.index);
    buffer.queued = false;
    Filled filled{buffer.planes, call.buffer.sequence, time_of(call.buffer),
                  (call.buffer.flags & V4L2_BUF_FLAG_ERROR) != 0};
    for (size_t number = 0; Payload & plane : filled.planes) {
        const v4l2_plane used = call.plane(number++);
        plane.end = std::min<size_t>(used.bytesused, plane.memory->size());
        plane.offset = std::min<size_t>(used.data_offset, plane.end);
    }
    return filled;
}

void Buffers::fail_stream() const {
    // An unplugged camera's queue fails a moment before its file goes, and the file's error says more.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    node_.shape();
    fail(ErrorCode::Io, "the driver of '{}' has stopped capturing; `dmesg` may say why", node_.path());
}

int Buffers::requeue() {
    const auto is_free = [](const Payload& plane) { return plane.memory->ref_count() == 1; };
    for (uint32_t index = 0; index < buffers_.size(); ++index) {
        Buffer& buffer = buffers_[index];
        if (buffer.queued || !std::ranges::all_of(buffer.planes, is_free)) continue;
        BufferCall call(node_, index);
        if (!node_.ask(VIDIOC_QBUF, &call.buffer)) {
            if (errno == EIO) fail_stream();
            node_.fail_to("queue a buffer of");
        }
        buffer.queued = true;
    }
    return static_cast<int>(std::ranges::count(buffers_, true, &Buffer::queued));
}

}  // namespace clumen::v4l2
