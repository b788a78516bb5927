#include "plugins/gstreamer/source/buffers.h"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <gst/allocators/allocators.h>

#include "plugins/gstreamer/imports.h"

namespace clumen::gst {
namespace {

GstMemory* wrap_payload(const v4l2::Payload& plane) {
    GstMemory* memory = nullptr;
    const size_t size = plane.memory->size();
    if (plane.dma_buf >= 0) {
        const Owned<GstAllocator> allocator(gst_dmabuf_allocator_new());
        memory = gst_dmabuf_allocator_alloc_with_flags(allocator.get(), plane.dma_buf, size,
                                                       GST_FD_MEMORY_FLAG_DONT_CLOSE);
    } else {
        memory = gst_memory_new_wrapped({}, plane.memory->host(), size, 0, size, nullptr, nullptr);
    }
    gst_memory_resize(memory, static_cast<gssize>(plane.offset), plane.end - plane.offset);
    gst_mini_object_set_qdata(GST_MINI_OBJECT(memory), g_quark_from_static_string("clumen-camera-buffer"),
                              new Ref<Memory>(plane.memory),
                              [](gpointer held) { delete static_cast<Ref<Memory>*>(held); });
    return memory;
}

/// Where the frame's planes lie in the buffer that `wrap_shot` makes.
std::vector<PlaneLayout> layout_in(const v4l2::Shot& shot, const Frame& frame) {
    std::vector<PlaneLayout> layout;
    for (const FramePlane& plane : frame.planes()) {
        size_t before = 0;
        for (const v4l2::Payload& payload : shot.planes) {
            if (payload.memory == plane.memory)
                layout.push_back({before + plane.offset - payload.offset, plane.pitch});
            before += payload.end - payload.offset;
        }
    }
    return layout;
}

Owned<GstBuffer> repack(const Frame& frame, const FrameLayout& layout) {
    const FrameFormat& shape = frame.format();
    auto* bytes = static_cast<uint8_t*>(g_malloc0(layout.bytes));
    for (int index = 0; const PlaneLayout& plane : layout.planes) {
        for (int y = 0; y < shape.pixels.rows(index, shape.height); ++y)
            std::copy_n(frame.row(index, y), shape.pixels.row_bytes(index, shape.width),
                        bytes + plane.offset + y * plane.pitch);
        ++index;
    }
    return Owned<GstBuffer>(gst_buffer_new_wrapped(bytes, layout.bytes));
}

void add_video_meta(GstBuffer* buffer, const VideoCaps& video, const std::vector<PlaneLayout>& layout) {
    std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
    std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
    for (size_t index = 0; index < layout.size(); ++index) {
        offsets[index] = layout[index].offset;
        strides[index] = static_cast<gint>(layout[index].pitch);
    }
    const GstVideoFormat kind = video.spelling.is_bayer()
                                    ? GST_VIDEO_FORMAT_ENCODED
                                    : gst_video_format_from_string(video.spelling.name.c_str());
    gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, kind, video.format.width,
                                   video.format.height, layout.size(), offsets.data(), strides.data());
}

}  // namespace

Owned<GstBuffer> wrap_shot(const v4l2::Shot& shot) {
    Owned<GstBuffer> buffer(gst_buffer_new());
    for (const v4l2::Payload& plane : shot.planes)
        gst_buffer_append_memory(buffer.get(), wrap_payload(plane));
    return buffer;
}

Owned<GstBuffer> wrap_picture(const v4l2::Shot& shot, const Frame& frame, const VideoCaps& video,
                              bool peer_reads_meta) {
    const std::vector<PlaneLayout> layout = layout_in(shot, frame);
    Owned<GstBuffer> buffer = wrap_shot(shot);
    const bool is_usual =
        gst_buffer_get_size(buffer.get()) >= video.layout.bytes &&
        std::ranges::equal(layout, video.layout.planes, [](PlaneLayout ours, PlaneLayout usual) {
            return ours.offset == usual.offset && ours.pitch == usual.pitch;
        });
    const bool in_place = is_usual || peer_reads_meta;
    if (is_usual) gst_buffer_set_size(buffer.get(), static_cast<gssize>(video.layout.bytes));
    if (!in_place) buffer = repack(frame, video.layout);
    add_video_meta(buffer.get(), video, in_place ? layout : video.layout.planes);
    return buffer;
}

void ImportAnchors::attach(GstBuffer* buffer) {
    for (guint index = 0; index < gst_buffer_n_memory(buffer); ++index) {
        GstMemory* memory = gst_buffer_peek_memory(buffer, index);
        if (!gst_is_dmabuf_memory(memory)) continue;
        const int fd = gst_dmabuf_memory_get_fd(memory);
        Owned<GstMemory>& anchor = by_descriptor_[fd];
        // A descriptor of its own, as the camera's may have been closed by the time that it goes.
        if (const int own = anchor ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0); own >= 0)
            anchor.reset(gst_dmabuf_allocator_alloc(memory->allocator, own, memory->maxsize));
        if (anchor) anchor_imports(memory, anchor.get());
    }
}

}  // namespace clumen::gst
