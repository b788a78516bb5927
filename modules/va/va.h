// VA surfaces as frames. docs/interop.md describes the routes.
#pragma once

#include <va/va.h>

#include "dmabuf.h"

namespace clumen::interop {

/// A context that shares surfaces with `display`, which the Intel route needs. Where the device cannot, it is
/// an ordinary one. `device` is a choice as `CLDevice::select` takes it; with none, and no `CLUMEN_DEVICE`,
/// a device that shares with the display comes first. The display must be initialised, and outlive the
/// context.
CLUMEN_API Ref<CLContext> create_context(VADisplay display, std::string_view device = {});

/// Lends a display's surfaces too, and tiled dma-bufs by way of its driver. The display must outlive it and
/// its frames. Intel's runtime imports a surface only once, so let a context's pipelines share one importer.
class CLUMEN_API VaImporter final : public Importer {
public:
    /// Any context will do, but only one from `create_context` has the Intel route.
    VaImporter(Ref<CLContext> context, VADisplay display, ImportOptions options = {});

    using Importer::wrap;

    /// As for a dma-buf, once the display's own work on the surface has ended. `format` may be smaller than
    /// the surface, and is then its top left. The surface must live as long as the frame: give an `owner`.
    Frame wrap(VASurfaceID surface, const FrameFormat& format, Access access,
               std::shared_ptr<void> owner = {});

    /// Call it, or `forget_all`, before destroying a surface that has been wrapped: drivers reuse the
    /// numbers.
    void forget_surface(VASurfaceID surface);
};

}  // namespace clumen::interop
