#pragma once

#include <gst/gst.h>

namespace clumen::gst {

/// Registers `clumensrc`.
void register_source(GstPlugin* plugin);

}  // namespace clumen::gst
