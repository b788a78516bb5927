#pragma once

#include "modules/va/dma_object.h"
#include "modules/va/lease.h"

namespace clumen::interop {

class Lender;

/// A `DmaBuf` whose descriptors have been looked up.
struct DmaPicture {
    struct Plane {
        std::shared_ptr<DmaObject> object;
        size_t offset = 0;
        size_t pitch = 0;

        bool operator==(const Plane&) const = default;
    };

    std::vector<Plane> planes;
    uint64_t modifier = 0;

    /// Throws `Unsupported` unless rows follow one another in memory.
    void require_linear() const;
    /// Throws `InvalidArgument` unless these are the planes of `format`, and lie inside their dma-bufs.
    void check_layout(const FrameFormat& format) const;

    bool operator==(const DmaPicture&) const = default;
};

/// Takes the Khronos, Arm, mapped or copy route to a linear picture.
void lend_dma_picture(Lender& lender, const DmaPicture& picture, Lease& lease);

}  // namespace clumen::interop
