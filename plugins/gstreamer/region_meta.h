// Regions of interest, to and from `GstVideoRegionOfInterestMeta`.
#pragma once

#include <clumen/pipeline/picture.h>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// How an element moves places.
struct RegionRoute {
    /// Where the frame starts in its buffer, if that has a crop.
    int x = 0;
    int y = 0;
    /// Of the output, unless the chain bends the picture.
    std::optional<Framing> framing;
    int width = 0;
    int height = 0;
};

/// Adds the regions of `from` to `frame.metadata`, and copies each to its place in `to`, with its id and
/// parameters.
void take_regions(GstBuffer* from, Frame& frame, GstBuffer* to, const RegionRoute& route);

/// Puts those of the frame's regions on `buffer` that it does not have.
void write_regions(GstBuffer* buffer, const Frame& frame);

}  // namespace clumen::gst
