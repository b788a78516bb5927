// The pads `sink_%u`, for handlers that take several inputs.
#pragma once

#include "plugins/gstreamer/stream.h"

namespace clumen::gst {

/// With no `name`, the lowest number that is free. `sink_0` takes the place of `sink`, as the first input.
/// Null if the name is wrong or taken.
GstPad* request_pad(GstElement* element, Stream& stream, GstPadTemplate* shape, const char* name);
void release_pad(GstElement* element, Stream& stream, GstPad* pad);

}  // namespace clumen::gst
