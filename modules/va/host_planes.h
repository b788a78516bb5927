// The traffic between a lease's buffers and a picture that the host can address.
#pragma once

#include "modules/va/lease.h"

namespace clumen::interop {

/// Both wait for the copy, and touch only the pixels.
void upload(CLCommandQueue& queue, std::span<const HostPlane> from, const Lease& to);
void download(CLCommandQueue& queue, const Lease& from, std::span<const HostPlane> to);

/// Keeps a lease whose buffers were made on `host`, with CL_MEM_USE_HOST_PTR, in step with it.
void share_with_host(const Ref<CLCommandQueue>& queue, std::vector<HostPlane> host, Lease& lease);

}  // namespace clumen::interop
