#pragma once

#include <gst/gst.h>

namespace clumen::gst::source {

/// Registers `clumensrc`.
void register_element(GstPlugin* plugin);

}  // namespace clumen::gst::source
