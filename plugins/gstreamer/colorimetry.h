// The `colorimetry` and `chroma-site` fields of caps.
#pragma once

#include <clumen/image/frame.h>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// What clumen has no name for is left unspecified.
Colorimetry parse_colorimetry(const char* text);
ChromaSiting parse_chroma_site(const char* text);

/// Untagged YUV is what GStreamer takes it for: BT.601 up to 576 rows, and BT.709 above.
Colorimetry read_color(const GstStructure* fields, const FrameFormat& shape);

/// HDR10's, from `content-light-level` and `mastering-display-info`.
Metadata read_light_levels(const GstCaps* caps);

/// Tags `fields` with the colour of `shape`. Where that is as in `origin`, the caps that the picture came
/// with, their spelling is kept: GStreamer tells apart curves and primaries that are one to clumen.
void write_color(GstStructure* fields, const FrameFormat& shape, const GstCaps* origin = nullptr);

}  // namespace clumen::gst
