#pragma once

#include <clumen/image/memory.h>

namespace clumen {

/// The host memory that the context's device reaches fastest: pinned for a discrete GPU, plain otherwise.
Ref<Memory> allocate_host_memory(const CLContext& context, size_t bytes);

}  // namespace clumen
