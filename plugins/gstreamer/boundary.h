// Where C++ meets GStreamer: exceptions and the library's warnings become bus messages.
#pragma once

#include <functional>
#include <string>

#include "plugins/gstreamer/owned.h"

GST_DEBUG_CATEGORY_EXTERN(clumen_debug);
#define GST_CAT_DEFAULT clumen_debug

namespace clumen::gst {

/// Makes the `clumen` debug category, and has `guarded` hear the library's log.
void start_logging();

/// Runs `work`, and posts what the library warns of meanwhile. If it throws, posts an error and returns
/// false.
bool guarded(GstElement* element, const std::function<void()>& work) noexcept;

/// Runs `work`, and returns the message of what it throws, or else nothing.
std::string failure_of(const std::function<void()>& work) noexcept;

void post_warning(GstElement* element, const std::string& text);

}  // namespace clumen::gst
