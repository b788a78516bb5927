// A frame's metadata and capture settings, on buffers and on the bus.
#pragma once

#include <clumen/image/frame.h>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// A `GstCustomMeta`, so that programs in any language can read it with no header of ours.
inline constexpr const char* meta_name = "ClumenMeta";
inline constexpr const char* message_name = "clumen-metadata";

void register_meta();

/// Puts `frame.metadata` and `frame.capture` on a writable buffer, in place of any that it had.
void write_meta(GstBuffer* buffer, const Frame& frame);
/// Fills in `frame.metadata` and `frame.capture`.
void read_meta(GstBuffer* buffer, Frame& frame);

/// The body of an element message, with the entries of `frame.metadata` that `before` lacks, and the settings
/// that the frame was captured with. Null if no entry is new.
Owned<GstStructure> describe_news(const Frame& frame, const Metadata& before);

}  // namespace clumen::gst
