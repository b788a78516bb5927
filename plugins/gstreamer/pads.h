#pragma once

#include "plugins/gstreamer/stream.h"

namespace clumen::gst {

/// Gives an element's pads their functions, which answer queries and hand the rest to `stream`.
void connect_pads(GstPad* sink, GstPad* source, Stream& stream);

}  // namespace clumen::gst
