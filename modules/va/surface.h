#pragma once

#include "modules/va/dma_routes.h"
#include "modules/va/va_image.h"

namespace clumen::interop {

/// A new surface, which is destroyed with the last copy of the pointer.
std::shared_ptr<VASurfaceID> create_surface(VADisplay display, const FrameFormat& format,
                                            std::vector<VASurfaceAttrib> attributes = {});

/// One VA surface and its imports. Each is made on first use, and throws if it cannot be.
class Surface : public Import {
public:
    /// A derived image, mapped, and a buffer on it.
    struct View {
        Ref<VaImage> image;
        CLBuffer buffer;
    };

    /// The caller's.
    Surface(VADisplay display, VASurfaceID id);
    /// One of its own, on dma-bufs.
    Surface(VADisplay display, const DmaPicture& memory, const FrameFormat& format);

    VASurfaceID id() const noexcept { return *id_; }
    bool made_on(const DmaPicture& memory, const FrameFormat& format) const;

    // These throw `InvalidArgument` for a format that is larger than the surface.

    /// Only an export tells a surface's size, so this makes one, once.
    void check_size(const FrameFormat& format);
    const DmaPicture& exported(const FrameFormat& format);
    /// An image for each plane.
    Sharing& intel(const CLContext& context, const FrameFormat& format);
    /// Shared by the frames that overlap in time, and no longer. A driver may copy when it maps and unmaps,
    /// and may refuse to decode to a surface that has a derived image.
    std::shared_ptr<View> derive(const CLContext& context, const FrameFormat& format);

private:
    /// What the driver says of the surface when it exports it.
    struct Export {
        DmaPicture picture;
        uint32_t fourcc = 0;
        uint32_t width = 0;
        uint32_t height = 0;
    };

    VADisplay display_;
    /// Intel's runtime keeps the pointer.
    std::shared_ptr<VASurfaceID> id_;
    std::optional<Export> export_;
    std::optional<std::string> export_failure_;
    std::optional<Sharing> intel_;
    std::weak_ptr<View> view_;
};

}  // namespace clumen::interop
