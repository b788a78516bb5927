// What `clumenfilter` and the elements of single handlers have in common.
#pragma once

#include "plugins/gstreamer/handlers.h"

namespace clumen::gst {

/// An abstract `GstElement` with two pads, more on request, and a `GstChildProxy`. A subtype adds no fields,
/// and gives it a recipe.
GType base_element_type();

Handlers& handlers_of(void* element);

}  // namespace clumen::gst
