#pragma once

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// Registers `clumenfilter`, and an element for each handler whose name is still free.
void register_filters(GstPlugin* plugin);

}  // namespace clumen::gst
