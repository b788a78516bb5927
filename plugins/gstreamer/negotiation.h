// Choosing the output's caps.
#pragma once

#include <set>

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/recipe.h"

namespace clumen::gst {

struct Output {
    /// Fixed.
    Owned<GstCaps> caps;
    /// What to configure the pipeline with.
    FrameFormat request;
    Geometry geometry = Geometry::Kept;
    std::optional<Framing> framing;
    /// The recipe's, before any of this was worked out.
    unsigned version = 0;
};

/// The best that `recipe` can make of `input`, which came with `input_caps`, within `downstream`. The chain's
/// own size matters most, then downstream's order of memory, then losing the least. Throws, saying why, if
/// there is nothing.
Output choose_output(const Recipe& recipe, const Input& input, const GstCaps* input_caps,
                     const GstCaps* downstream, const std::set<MemoryKind>& ruled_out);

}  // namespace clumen::gst
