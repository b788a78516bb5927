#include "plugins/gstreamer/frames.h"

#include <clumen/base/text.h>

#include "plugins/gstreamer/allocator.h"
#include "plugins/gstreamer/imports.h"
#include "plugins/gstreamer/mapping.h"

namespace clumen::gst {
namespace {

using interop::Access;

/// One frame's use of a pooled block that a device shares with the host. It reuses the block's OpenCL buffer,
/// which on an integrated GPU is slow to make.
class SharedBlock : public Memory {
public:
    SharedBlock(const CLBuffer& alias, const Memory& block, std::shared_ptr<void> owner)
        : Memory(alias, block.size(), std::move(owner)), alias_(alias), address_(block.host()) {}

    /// Writing a buffer onto itself is how OpenCL is told that the host has changed it.
    void acquire(CLCommandQueue& queue) override { queue.write(alias_, address_, {size()}); }

private:
    CLBuffer alias_;
    const uint8_t* address_;
};

/// The block's memory, as something that keeps `owner`.
Ref<Memory> lease(const Block& block, const std::shared_ptr<void>& owner) {
    Memory& memory = *block.memory;
    if (memory.host() && block.device->is_discrete())
        return make_ref<Memory>(memory.host(), memory.size(), owner);
    const CLBuffer buffer = memory.buffer(*block.device->context());
    if (memory.host()) return make_ref<SharedBlock>(buffer, memory, owner);
    return make_ref<Memory>(buffer, memory.size(), owner);
}

Passage through_system(const Device& device, bool pinned) {
    if (!device.is_discrete()) return {"system", "system memory, which the device uses in place"};
    return {"system",
            pinned ? "pinned system memory, copied over the bus" : "system memory, copied over the bus"};
}

/// From the buffer's first pixel, with the planes in GStreamer's order. `owner` is null for an output.
LentFrame lend(const Lender& lender, GstBuffer* buffer, const FrameFormat& shape,
               const std::shared_ptr<void>& owner) {
    const Access access = owner ? Access::Read : Access::Write;
    if (auto imported = import_buffer(lender, buffer, shape, access, owner)) return std::move(*imported);

    const std::vector<PlaneLayout> layout = checked_layout(buffer, lender.video, shape);
    if (const Block* block = block_of(buffer, *lender.device)) {
        const Ref<Memory> memory = owner ? lease(*block, owner) : block->memory;
        std::vector<FramePlane> planes;
        planes.reserve(layout.size());
        for (const PlaneLayout& plane : layout)
            planes.push_back({memory, gst_buffer_peek_memory(buffer, 0)->offset + plane.offset, plane.pitch});
        Frame frame(shape, std::move(planes));
        frame.ready = block->ready;
        return {frame, block->memory->host()
                           ? through_system(*lender.device, true)
                           : Passage{"device", "device memory, shared with a clumen element"}};
    }
    const auto mapping =
        std::make_shared<Mapping>(buffer, layout, owner ? GST_MAP_READ : GST_MAP_WRITE, owner);
    return {Frame::wrap(shape, mapping->planes(), owner ? mapping : nullptr),
            through_system(*lender.device, false), owner ? nullptr : mapping};
}

Frame view(const Frame& whole, const Window& window, bool swap_chroma) {
    const PixelFormat pixels = window.format.pixels;
    std::vector<FramePlane> planes(whole.planes().begin(), whole.planes().end());
    if (swap_chroma) std::swap(planes[1], planes[2]);
    for (int index = 0; FramePlane & plane : planes) {
        plane.offset += pixels.rows(index, window.y) * plane.pitch + pixels.row_bytes(index, window.x);
        ++index;
    }
    Frame part(window.format, std::move(planes));
    part.ready = whole.ready;
    return part;
}

}  // namespace

Window::Window(GstBuffer* buffer, const VideoCaps& video) : format(video.format) {
    const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
    if (!crop || crop->width == 0 || crop->height == 0) return;
    const GstVideoMeta* stored = gst_buffer_get_video_meta(buffer);
    const uint64_t columns = stored ? stored->width : format.width;
    const uint64_t rows = stored ? stored->height : format.height;
    if (uint64_t{crop->x} + crop->width > columns || uint64_t{crop->y} + crop->height > rows)
        fail(ErrorCode::BadData, "a buffer's crop of {}x{} at ({}, {}) reaches outside its {}x{} picture",
             crop->width, crop->height, crop->x, crop->y, columns, rows);
    Subsampling step = video.spelling.is_bayer() ? Subsampling{1, 1} : format.pixels.chroma_subsampling();
    if (format.pixels.sample_type() == SampleType::Packed) step.x = 2;
    margin_x = static_cast<int>(crop->x % (1U << step.x));
    margin_y = static_cast<int>(crop->y % (1U << step.y));
    x = static_cast<int>(crop->x) - margin_x;
    y = static_cast<int>(crop->y) - margin_y;
    format.width = static_cast<int>(crop->width) + margin_x;
    format.height = static_cast<int>(crop->height) + margin_y;
}

LentFrame Lender::input(GstBuffer* buffer, const Window& window) const {
    FrameFormat reach = window.format;
    reach.width += window.x;
    reach.height += window.y;
    LentFrame lent =
        lend(*this, buffer, reach, std::shared_ptr<GstBuffer>(gst_buffer_ref(buffer), Release()));
    lent.frame = view(lent.frame, window, video.spelling.swaps_chroma);
    return lent;
}

LentFrame Lender::output(GstBuffer* buffer) const {
    LentFrame lent = lend(*this, buffer, video.format, nullptr);
    lent.frame = view(lent.frame, Window(video.format), video.spelling.swaps_chroma);
    return lent;
}

}  // namespace clumen::gst
