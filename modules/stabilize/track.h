#pragma once

#include <vector>

#include "modules/stabilize/motion.h"

namespace clumen::stabilize {

/// What became of one patch between two frames.
struct Track {
    /// Its centre in the frame before, and how far it has moved, in the picture's pixels.
    Vec2 from;
    Vec2 shift;
    /// Its RMS slope in the direction where that is least, with white at 1.
    double texture = 0;
    /// The standard deviation of where it has gone, and the correlation of the two.
    double contrast = 0;
    double match = 0;
    /// 1, or 2 or 4 if it had to be that much larger to be told from noise.
    double coarseness = 1;
};

struct Tracks {
    /// Each frame has the same patches, in the same order.
    std::vector<Track> patches;
    /// The picture's pixels to one of those that were tracked.
    double pixel = 1;
};

}  // namespace clumen::stabilize
