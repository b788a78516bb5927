// A camera's modes as caps, and back.
#pragma once

#include "plugins/gstreamer/source/feed.h"

namespace clumen::gst {

/// All that any camera may give.
Owned<GstCaps> source_template_caps();

/// The feed's modes, starting with the one that it is in.
Owned<GstCaps> offered_caps(const Feed& feed);

/// The first mode that `allowed` has, with what it leaves open left to the camera.
v4l2::ModeRequest request_within(const GstCaps* allowed, const Feed& feed);

/// Fixed. The rate is spelt as `request` had it, where the camera's is only rounded otherwise.
Owned<GstCaps> caps_of(const Feed::Setup& setup, const v4l2::ModeRequest& request);

}  // namespace clumen::gst
