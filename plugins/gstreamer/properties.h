// A handler's parameters as GObject properties. docs/gstreamer.md gives the rules.
#pragma once

#include "plugins/gstreamer/link.h"
#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// Adds a property for each parameter, under a name that `type` does not have yet, and the `unset` action.
/// `parameters` must last as long as the type.
void install_parameters(GObjectClass* type, const std::vector<Parameter>& parameters);

/// A value that the handler refuses is a warning on `element`'s bus while that runs, and otherwise keeps it
/// from starting. `element` may be null.
void set_parameter(GstElement* element, Link& link, GParamSpec* property, const GValue* value);
void get_parameter(const Link& link, GParamSpec* property, GValue* value);

/// Whether the element has started, and so must survive a bad setting.
bool is_running(GstElement* element);

}  // namespace clumen::gst
