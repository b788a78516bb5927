// The GstObject that stands for one handler of an element.
#pragma once

#include "plugins/gstreamer/link.h"
#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// It has the link's name, and a property for each parameter that the handler has now.
Owned<GstObject> create_child(const Ref<Link>& link);

/// Whether `child` was made for `link`, and still has the right properties.
bool child_shows(GstObject* child, const Link& link);

}  // namespace clumen::gst
