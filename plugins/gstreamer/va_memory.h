// All that needs GStreamer's VA library. Built without it, there is never a display or a surface.
#pragma once

#include <functional>

#include "plugins/gstreamer/pools.h"

namespace clumen::gst {

/// The `GstVaDisplay` of the element's neighbours or of the application. Null if there is none.
Owned<GstObject> find_va_display(GstElement* element);

Ref<CLContext> create_va_context(GstObject* display, const std::string& choice);
Ref<interop::Importer> create_va_importer(const Ref<CLContext>& context, GstObject* display,
                                          const interop::ImportOptions& options);

/// The display of the surface that `buffer` holds, as VA memory or as its dma-bufs. Null if it holds none.
GstObject* surface_display(GstBuffer* buffer);

/// `importer` is one for `surface_display(buffer)`.
Frame wrap_surface(interop::Importer& importer, GstBuffer* buffer, const FrameFormat& format,
                   interop::Access access, const std::shared_ptr<void>& owner);
/// What drops the import of that surface, even once `buffer` has gone.
std::function<void()> surface_forgetter(const Ref<interop::Importer>& importer, GstBuffer* buffer);

/// A pool of surfaces for `video`, which is in VA memory or dma-bufs.
PoolOffer create_surface_pool(GstObject* display, const VideoCaps& video);

}  // namespace clumen::gst
