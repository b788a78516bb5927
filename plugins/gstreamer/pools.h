// Both ends of the allocation query.
#pragma once

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/device.h"

namespace clumen::gst {

/// A pool that is yet to be configured.
struct PoolOffer {
    Owned<GstBufferPool> pool;
    Owned<GstAllocator> allocator;
    /// Where to start from, if not from the pool's own.
    Owned<GstStructure> config;
};

/// Offers upstream a pinned pool, device memory, and the metas that we honour. `held` is how many of its
/// buffers we may keep at once. With no `device` yet, it offers no memory.
void propose_allocation(GstQuery* query, const Ref<Device>& device, unsigned held);

/// An active pool for the output, which stops when this goes.
class OutputPool {
public:
    /// Asks the peer of `pad`. We fill `held` buffers at once. Throws `Unsupported` if there is no way to get
    /// buffers of the memory that `caps` name.
    OutputPool(GstPad* pad, GstCaps* caps, const Ref<Device>& device, unsigned held);
    OutputPool(const OutputPool&) = delete;
    OutputPool& operator=(const OutputPool&) = delete;
    ~OutputPool() { gst_buffer_pool_set_active(pool_.get(), FALSE); }

    /// Null if the pool is flushing. Throws if it cannot allocate.
    Owned<GstBuffer> acquire();

private:
    Owned<GstBufferPool> pool_;
};

}  // namespace clumen::gst
