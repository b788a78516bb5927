// The video nodes' buffers and timing.
#include <algorithm>
#include <cerrno>
#include <cstdio>

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/camera/fake/machine.h"

namespace fake {
namespace {

uint32_t sequence_of(const Video& video) {
    return static_cast<uint32_t>(video.frame - (video.machine.scene.has("wrap") ? 3 : 0));
}

Clock::duration lines(int64_t count) {
    return std::chrono::nanoseconds(count * line_length * 1'000'000'000 / pixel_rate);
}

int64_t idle_lines(Machine& machine) {
    return machine.subdevice(1).controls.at(V4L2_CID_VBLANK).value;
}

}  // namespace

Video::Video(Machine& owner, Kind its_kind) : Device(owner), kind(its_kind) {
    clock = this;
    set_shape(0, 32, 32);
}

int Video::call(unsigned request, void* argument, int descriptor) {
    if (request == VIDIOC_QUERYCAP) {
        constexpr std::array<uint32_t, 4> abilities{V4L2_CAP_VIDEO_CAPTURE, V4L2_CAP_META_CAPTURE,
                                                    V4L2_CAP_VIDEO_CAPTURE_MPLANE,
                                                    V4L2_CAP_VIDEO_CAPTURE_MPLANE};
        constexpr std::array names{"Webcam", "Webcam", "Receiver", "Grabber"};
        auto& about = *static_cast<v4l2_capability*>(argument);
        about = {.driver = "fake",
                 .capabilities = V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE,
                 .device_caps = abilities[kind] | V4L2_CAP_STREAMING};
        std::snprintf(reinterpret_cast<char*>(about.card), sizeof about.card, "%s", names[kind]);
        return 0;
    }
    int result = format_call(request, argument);
    if (result == ENOTTY) result = buffer_call(request, argument, descriptor);
    return result == ENOTTY ? Device::call(request, argument, descriptor) : result;
}

int Video::buffer_call(unsigned request, void* argument, int descriptor) {
    auto* const buffer = static_cast<v4l2_buffer*>(argument);
    switch (request) {
        case VIDIOC_REQBUFS:
            return request_buffers(*static_cast<v4l2_requestbuffers*>(argument), descriptor);
        case VIDIOC_QUERYBUF:
            describe(*buffer, buffer->index);
            return 0;
        case VIDIOC_EXPBUF: {
            auto& exporting = *static_cast<v4l2_exportbuffer*>(argument);
            if (machine.scene.has("no-export")) return EINVAL;
            exporting.fd = dup(buffers.at(exporting.index).planes.at(exporting.plane).memory);
            ++exports;
            return 0;
        }
        case VIDIOC_QBUF:
            if (streaming && machine.scene.has("fail", frame)) return EIO;
            if (std::ranges::count(queued, buffer->index) || std::ranges::count(full, buffer->index))
                return EINVAL;
            queued.push_back(buffer->index);
            return 0;
        case VIDIOC_DQBUF:
            if (full.empty()) return streaming ? EAGAIN : EINVAL;
            describe(*buffer, full.front());
            full.pop_front();
            return 0;
        case VIDIOC_STREAMON:
            streaming = true;
            in_frame = false;
            frame = 0;
            started = last_end = Clock::now();
            return 0;
        case VIDIOC_STREAMOFF:
            streaming = false;
            queued = full = events = {};
            return 0;
        default:
            return ENOTTY;
    }
}

int Video::request_buffers(v4l2_requestbuffers& request, int descriptor) {
    if (streaming || (holder >= 0 && holder != descriptor)) return EBUSY;
    free_buffers();
    if (request.count == 0) return 0;
    holder = descriptor;
    request.count = machine.scene.number("buffers", request.count);
    buffers.resize(request.count);
    for (Buffer& buffer : buffers)
        for (int index = 0; index < shape.num_planes; ++index) {
            buffer.planes.push_back(
                {memfd_create("fake camera", MFD_CLOEXEC), shape.plane_fmt[index].sizeimage});
            if (ftruncate(buffer.planes.back().memory, shape.plane_fmt[index].sizeimage) != 0) return ENOMEM;
        }
    return 0;
}

void Video::free_buffers() {
    for (const Buffer& buffer : buffers)
        for (const Plane& plane : buffer.planes) close(plane.memory);
    buffers.clear();
    queued = full = {};
    holder = -1;
}

void Video::closed(int descriptor) {
    if (descriptor != holder) return;
    streaming = false;
    free_buffers();
}

/// A plane's offset for mmap is its descriptor, in pages.
void Video::describe(v4l2_buffer& out, uint32_t index) const {
    const Buffer& buffer = buffers.at(index);
    out.index = index;
    out.flags = buffer.done.flags;
    out.sequence = buffer.done.sequence;
    out.timestamp = buffer.done.timestamp;
    for (size_t number = 0; const Plane& plane : buffer.planes) {
        const v4l2_plane about{plane.used,
                               static_cast<uint32_t>(plane.bytes),
                               {static_cast<uint32_t>(plane.memory) << 12},
                               kind == Grabber ? 16U : 0U};
        if (is_multi_planar()) {
            out.m.planes[number] = about;
            out.length = ++number;
        } else {
            out.bytesused = about.bytesused;
            out.length = about.length;
            out.m.offset = about.m.mem_offset;
        }
    }
}

Clock::duration Video::period() const {
    return kind == Receiver ? lines(shape.height + idle_lines(machine))
                            : Clock::duration(std::chrono::seconds(1)) / rate;
}

int64_t Video::frame_under_way() const {
    // Until the blanking is over, the sensor has not left the frame that was last read out.
    const bool is_blanking =
        kind == Receiver && !in_frame && Clock::now() < last_end + lines(idle_lines(machine));
    return is_blanking ? frame - 1 : frame;
}

int Video::advance() {
    const Scene& scene = machine.scene;
    if (streaming && full.empty() && events.empty()) {
        if (scene.has("unplug", frame)) machine.unplugged = true;
        if (machine.unplugged || scene.has("fail", frame)) return POLLERR;
        const bool is_due = scene.has("realtime")
                                ? !in_frame || Clock::now() >= started + (frame + 1) * period()
                                : queued.size() >= std::min<size_t>(3, buffers.size());
        if (scene.has("stall", frame) || !is_due) return 0;
        if (scene.has("lose", frame)) {
            ++frame;
        } else if (in_frame) {
            end_frame();
        } else {
            in_frame = true;
            if (subscribed) events.push_back(sequence_of(*this));
        }
    }
    return full.empty() ? 0 : POLLIN;
}

void Video::end_frame() {
    if (queued.empty()) {
        ++starved;
    } else {
        Buffer& buffer = buffers[queued.front()];
        paint(buffer);
        const auto time = std::chrono::duration_cast<std::chrono::microseconds>(
            (started + frame * period()).time_since_epoch());
        buffer.done.flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC |
                            (machine.scene.has("damage", frame) ? V4L2_BUF_FLAG_ERROR : 0);
        buffer.done.timestamp = {time.count() / 1'000'000, time.count() % 1'000'000};
        buffer.done.sequence = sequence_of(*this);
        full.push_back(queued.front());
        queued.pop_front();
    }
    in_frame = false;
    last_end = Clock::now();
    ++frame;
}

}  // namespace fake
