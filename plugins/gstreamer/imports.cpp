#include "plugins/gstreamer/imports.h"

#include <gst/allocators/allocators.h>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/mapping.h"
#include "plugins/gstreamer/va_memory.h"

namespace clumen::gst {
namespace {

/// Rides on a GstMemory, and drops its imports just before its surface is destroyed or its descriptor closed.
class Farewell {
public:
    ~Farewell() {
        for (const auto& [importer, entry] : entries_) failure_of(entry.forget);
    }

    static void arrange(GstMemory* memory, const Ref<Device>& device, const interop::Importer& importer,
                        std::function<void()> forget) {
        static const GQuark key = g_quark_from_static_string("clumen-imports");
        // After a tee, several elements may meet one memory at once.
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        auto* self = static_cast<Farewell*>(gst_mini_object_get_qdata(GST_MINI_OBJECT(memory), key));
        if (!self)
            gst_mini_object_set_qdata(GST_MINI_OBJECT(memory), key, self = new Farewell,
                                      [](gpointer held) { delete static_cast<Farewell*>(held); });
        self->entries_.try_emplace(&importer, Entry{device, std::move(forget)});
    }

private:
    struct Entry {
        /// It keeps the importer's display.
        Ref<Device> device;
        std::function<void()> forget;
    };
    std::map<const interop::Importer*, Entry> entries_;
};

GQuark anchor_key() {
    return g_quark_from_static_string("clumen-anchor");
}

/// The memory whose end is that of `memory`'s imports.
GstMemory* anchor_of(GstMemory* memory) {
    GstMemory* whole = memory->parent ? memory->parent : memory;
    gpointer anchor = gst_mini_object_get_qdata(GST_MINI_OBJECT(whole), anchor_key());
    return anchor ? static_cast<GstMemory*>(anchor) : whole;
}

bool holds_dma_bufs(GstBuffer* buffer) {
    const guint count = gst_buffer_n_memory(buffer);
    for (guint i = 0; i < count; ++i)
        if (!gst_is_dmabuf_memory(gst_buffer_peek_memory(buffer, i))) return false;
    return count > 0;
}

Frame wrap_dma_bufs(const Lender& lender, const Ref<interop::Importer>& importer, GstBuffer* buffer,
                    const FrameFormat& shape, interop::Access access, const std::shared_ptr<void>& owner) {
    interop::DmaBuf described{.format = shape, .modifier = lender.video.modifier};
    for (const PlaneLayout& plane : checked_layout(buffer, lender.video, shape)) {
        guint index = 0;
        guint count = 0;
        gsize skip = 0;
        gst_buffer_find_memory(buffer, plane.offset, 1, &index, &count, &skip);
        GstMemory* memory = gst_buffer_peek_memory(buffer, index);
        described.planes.push_back({gst_dmabuf_memory_get_fd(memory), memory->offset + skip, plane.pitch});
        GstMemory* anchor = anchor_of(memory);
        Farewell::arrange(anchor, lender.device, *importer,
                          [importer, fd = gst_dmabuf_memory_get_fd(anchor)] { importer->forget(fd); });
    }
    return importer->wrap(described, access, owner);
}

LentFrame wrap(const Lender& lender, GstObject* display, GstBuffer* buffer, const FrameFormat& shape,
               interop::Access access, const std::shared_ptr<void>& owner) {
    const auto importer =
        lender.device->importer(display ? display : lender.display.get(), lender.require_zero_copy);
    if (display)
        Farewell::arrange(gst_buffer_peek_memory(buffer, 0), lender.device, *importer,
                          surface_forgetter(importer, buffer));
    Frame frame = display ? wrap_surface(*importer, buffer, shape, access, owner)
                          : wrap_dma_bufs(lender, importer, buffer, shape, access, owner);
    const interop::RouteReport report = interop::report_of(frame).value();
    return {std::move(frame), {to_string(report.route), to_string(report)}};
}

}  // namespace

void anchor_imports(GstMemory* memory, GstMemory* anchor) {
    gst_mini_object_set_qdata(GST_MINI_OBJECT(memory), anchor_key(), gst_memory_ref(anchor),
                              [](gpointer held) { gst_memory_unref(static_cast<GstMemory*>(held)); });
}

std::optional<LentFrame> import_buffer(const Lender& lender, GstBuffer* buffer, const FrameFormat& shape,
                                       interop::Access access, const std::shared_ptr<void>& owner) {
    // A dma-buf of GStreamer's VA allocator goes by its surface, as caps before 1.24 do not say if it is
    // tiled.
    GstObject* display = surface_display(buffer);
    const MemoryKind promised = lender.video.memory;
    if (!display && !holds_dma_bufs(buffer)) {
        if (promised == MemoryKind::System) return std::nullopt;
        fail(ErrorCode::BadData, "the caps promise {}, but a buffer holds other memory",
             promised == MemoryKind::Va ? "VA surfaces" : "dma-bufs");
    }
    try {
        return wrap(lender, display, buffer, shape, access, owner);
    } catch (const Error& error) {
        // Under plain caps, the buffer's owner has promised that it can be mapped.
        if (promised != MemoryKind::System || lender.require_zero_copy || error.code() == ErrorCode::Device)
            throw;
        GST_LOG("mapping a buffer that cannot be imported: %s", error.what());
        return std::nullopt;
    }
}

}  // namespace clumen::gst
