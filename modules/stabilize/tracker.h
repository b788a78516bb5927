#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/stabilize/track.h"

namespace clumen::stabilize {

/// Follows a grid of patches from each frame to the next, on the device, in a small gray copy of the picture.
class Tracker {
public:
    /// The least width and height.
    static constexpr int least_size = 32;

    /// Adds its kernels. Warps that are pending on `picture` are done to the small copy alone. `items` is how
    /// many work-items share a patch, 1 or 16; with 0, what suits the device.
    Tracker(Graph& graph, const Picture& picture, int items = 0);

    Statistics statistics() const { return statistics_; }
    Tracks read(std::span<const int64_t> statistics) const;

private:
    Statistics statistics_;
    int factor_ = 1;
};

}  // namespace clumen::stabilize
