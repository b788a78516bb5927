// Buffers that hold VA surfaces or dma-bufs.
#pragma once

#include "plugins/gstreamer/frames.h"

namespace clumen::gst {

/// Nothing if `buffer` holds neither, and is to be mapped. The import is cached until its memory is freed.
std::optional<LentFrame> import_buffer(const Lender& lender, GstBuffer* buffer, const FrameFormat& shape,
                                       interop::Access access, const std::shared_ptr<void>& owner);

/// Keeps the imports of the dma-buf in `memory` until `anchor`, which is the same dma-buf, is freed instead.
void anchor_imports(GstMemory* memory, GstMemory* anchor);

}  // namespace clumen::gst
