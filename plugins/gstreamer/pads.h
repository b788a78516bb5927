#pragma once

#include "plugins/gstreamer/stream.h"

namespace clumen::gst {

/// Each gives a pad its functions, which answer queries and hand the rest to `stream`.
void connect_source_pad(GstPad* pad, Stream& stream);
void connect_first_pad(GstPad* pad, Stream& stream);
/// That of any other input.
void connect_side_pad(GstPad* pad, Stream& stream);

}  // namespace clumen::gst
