// GstMemory that a device reaches quickly. Any element can map either kind.
#pragma once

#include <clumen/image/memory.h>

#include "plugins/gstreamer/device.h"

namespace clumen::gst {

enum class Placement {
    Host,    ///< Pinned for a discrete GPU, and shared with any other device.
    Device,  ///< An OpenCL buffer, which is downloaded only if somebody maps it.
};

Owned<GstAllocator> create_allocator(Ref<Device> device, Placement placement);

/// What a GstMemory of those allocators holds.
struct Block {
    Ref<Device> device;
    Ref<Memory> memory;
    /// The end of the work that writes it.
    CLEvent ready;
};

/// Null unless `buffer` is a single memory that was allocated for `device`.
Block* block_of(GstBuffer* buffer, const Device& device);

}  // namespace clumen::gst
