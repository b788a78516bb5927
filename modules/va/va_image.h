#pragma once

#include <clumen/image/frame.h>

#include "modules/va/va_format.h"

namespace clumen::interop {

/// A `VAImage`: the host's view of a surface, or room for a copy of one.
class VaImage : public RefCounted {
public:
    /// Derived from the surface. The driver may refuse other work on the surface while it lives.
    VaImage(VADisplay display, VASurfaceID surface);
    /// In memory of its own.
    VaImage(VADisplay display, const FrameFormat& format);
    ~VaImage() override;

    const VAImage& native() const noexcept { return image_; }
    bool made_for(const FrameFormat& format) const;

    /// Each copies the top left of a surface, and waits. The image must not be mapped.
    void get(VASurfaceID surface) const;
    void put(VASurfaceID surface) const;

    /// The image's first byte and its planes, until `unmap`.
    uint8_t* map();
    std::vector<HostPlane> planes();
    void unmap();

private:
    VADisplay display_;
    VAImage image_{};
    /// What it was made for. A driver may round the image's own size up.
    FrameFormat format_;
    void* mapped_ = nullptr;
};

}  // namespace clumen::interop
