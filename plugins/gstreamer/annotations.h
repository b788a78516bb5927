// What an output buffer inherits from its input.
#pragma once

#include <clumen/image/frame_format.h>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// What a chain does to places in the picture.
enum class Geometry { Kept, Stretched, Moved };

/// Copies times, flags, and the metas that still hold. Places follow a stretch from `before` to `after`.
void copy_annotations(GstBuffer* from, GstBuffer* to, const FrameFormat& before, const FrameFormat& after,
                      Geometry geometry);

}  // namespace clumen::gst
