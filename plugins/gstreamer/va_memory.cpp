#include "plugins/gstreamer/va_memory.h"

#include <gst/va/gstva.h>

#include "modules/va/va.h"

namespace clumen::gst {
namespace {

VADisplay native(GstObject* display) {
    return gst_va_display_get_va_dpy(GST_VA_DISPLAY(display));
}

/// The same one each time, since a `Device` keeps an importer for every display that it meets.
Owned<GstObject> wrapper_of(GstContext* context, VADisplay handle) {
    static const GQuark key = g_quark_from_static_string("clumen-va-display");
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    gpointer wrapper = gst_mini_object_get_qdata(GST_MINI_OBJECT(context), key);
    if (!wrapper) {
        wrapper = gst_va_display_wrapped_new(handle);
        if (wrapper) gst_mini_object_set_qdata(GST_MINI_OBJECT(context), key, wrapper, gst_object_unref);
    }
    return share(static_cast<GstObject*>(wrapper));
}

}  // namespace

Owned<GstObject> find_va_display(GstElement* element) {
    const Owned<GstContext> context = find_context(element, GST_VA_DISPLAY_HANDLE_CONTEXT_TYPE_STR);
    if (!context) return nullptr;
    const GstStructure* fields = gst_context_get_structure(context.get());
    GstObject* display = nullptr;
    if (gst_structure_get(fields, "gst-display", GST_TYPE_OBJECT, &display, nullptr)) {
        Owned<GstObject> owned(display);
        return GST_IS_VA_DISPLAY(display) ? std::move(owned) : nullptr;
    }
    // An application may give its bare VADisplay.
    gpointer handle = nullptr;
    if (!gst_structure_get(fields, "va-display", G_TYPE_POINTER, &handle, nullptr)) return nullptr;
    return wrapper_of(context.get(), handle);
}

Ref<CLContext> create_va_context(GstObject* display, const std::string& choice) {
    return interop::create_context(native(display), choice);
}

Ref<interop::Importer> create_va_importer(const Ref<CLContext>& context, GstObject* display,
                                          const interop::ImportOptions& options) {
    return make_ref<interop::VaImporter>(context, native(display), options);
}

GstObject* surface_display(GstBuffer* buffer) {
    if (gst_buffer_n_memory(buffer) == 0 || gst_va_buffer_get_surface(buffer) == VA_INVALID_ID)
        return nullptr;
    return GST_OBJECT(gst_va_buffer_peek_display(buffer));
}

Frame wrap_surface(interop::Importer& importer, GstBuffer* buffer, const FrameFormat& format,
                   interop::Access access, const std::shared_ptr<void>& owner) {
    return static_cast<interop::VaImporter&>(importer).wrap(gst_va_buffer_get_surface(buffer), format, access,
                                                            owner);
}

std::function<void()> surface_forgetter(const Ref<interop::Importer>& importer, GstBuffer* buffer) {
    return [importer, surface = gst_va_buffer_get_surface(buffer)] {
        static_cast<interop::VaImporter&>(*importer).forget_surface(surface);
    };
}

PoolOffer create_surface_pool(GstObject* display, const VideoCaps& video) {
    PoolOffer made{Owned<GstBufferPool>(gst_va_pool_new())};
    if (video.memory == MemoryKind::DmaBuf) {
        made.allocator.reset(gst_va_dmabuf_allocator_new(GST_VA_DISPLAY(display)));
    } else {
        const GstVideoFormat wanted = gst_video_format_from_string(video.spelling.name.c_str());
        GArray* formats = g_array_new(FALSE, FALSE, sizeof wanted);
        made.allocator.reset(
            gst_va_allocator_new(GST_VA_DISPLAY(display), g_array_append_val(formats, wanted)));
    }
    made.config.reset(gst_buffer_pool_get_config(made.pool.get()));
    gst_buffer_pool_config_set_va_allocation_params(made.config.get(), VA_SURFACE_ATTRIB_USAGE_HINT_GENERIC,
                                                    GST_VA_FEATURE_AUTO);
    return made;
}

}  // namespace clumen::gst
