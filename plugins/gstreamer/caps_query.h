#pragma once

#include "plugins/gstreamer/recipe.h"

namespace clumen::gst {

/// For a pad template.
Owned<GstCaps> template_caps(GstPadDirection pad);

/// What `pad` can have, best first, when the peer of the element's other pad can have `other_side`.
Owned<GstCaps> possible_caps(GstPadDirection pad, const GstCaps* other_side, const Habits& habits);

}  // namespace clumen::gst
