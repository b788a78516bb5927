#include "plugins/gstreamer/mapping.h"

#include <clumen/base/text.h>

namespace clumen::gst {

std::vector<PlaneLayout> checked_layout(GstBuffer* buffer, const VideoCaps& video, const FrameFormat& shape) {
    std::vector<PlaneLayout> planes = video.layout.planes;
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    if (meta && meta->n_planes != planes.size())
        fail(ErrorCode::BadData, "a buffer has {} planes, but {} has {}", meta->n_planes, video.spelling.name,
             planes.size());
    const size_t size = gst_buffer_get_size(buffer);
    for (int index = 0; PlaneLayout & plane : planes) {
        const size_t row = shape.pixels.row_bytes(index, shape.width);
        if (meta && std::cmp_less(meta->stride[index], row))
            fail(ErrorCode::BadData, "a buffer's plane {} has a stride of {} bytes, but a row of {} takes {}",
                 index, meta->stride[index], to_string(shape), row);
        if (meta) plane = {meta->offset[index], static_cast<size_t>(meta->stride[index])};
        const size_t span = plane.pitch * (shape.pixels.rows(index, shape.height) - 1) + row;
        guint first = 0;
        guint count = 0;
        gsize skip = 0;
        // With a meta, only the memory in which a plane starts gets mapped.
        if (plane.offset >= size || span > size - plane.offset ||
            (meta &&
             (!gst_buffer_find_memory(buffer, plane.offset, span, &first, &count, &skip) || count > 1)))
            fail(ErrorCode::BadData,
                 "a buffer of {} bytes cannot hold {}, whose plane {} takes {} bytes from byte {}", size,
                 to_string(shape), index, span, plane.offset);
        ++index;
    }
    return planes;
}

Mapping::Mapping(GstBuffer* buffer, const std::vector<PlaneLayout>& layout, GstMapFlags access,
                 std::shared_ptr<void> owner)
    : owner_(std::move(owner)) {
    GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    for (guint index = 0; index < (meta ? layout.size() : 1); ++index) {
        auto info = std::make_unique<GstMapInfo>();
        gpointer data = nullptr;
        gint stride = 0;
        if (meta ? !gst_video_meta_map(meta, index, info.get(), &data, &stride, access)
                 : !gst_buffer_map(buffer, info.get(), access))
            fail(ErrorCode::BadData, "a buffer cannot be mapped for {}",
                 access & GST_MAP_WRITE ? "writing" : "reading");
        maps_.emplace_back(info.release(), [buffer, meta, index](GstMapInfo* mapped) {
            if (meta)
                gst_video_meta_unmap(meta, index, mapped);
            else
                gst_buffer_unmap(buffer, mapped);
            delete mapped;
        });
        if (meta) planes_.push_back({data, static_cast<size_t>(stride)});
    }
    if (meta) return;
    for (const PlaneLayout& plane : layout) planes_.push_back({maps_[0]->data + plane.offset, plane.pitch});
}

}  // namespace clumen::gst
