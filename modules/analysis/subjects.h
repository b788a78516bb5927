#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/analysis/neighbours.h"
#include "modules/control/statistics.h"

namespace clumen {

/// The regions for a control loop to meter: the frame's own, or else those that an `analyze` later in the
/// chain has last found. Copy it for each stream.
class Subjects {
public:
    /// `wanted` says that the user is to be warned if there can be none.
    Subjects(Graph& graph, const Picture& picture, bool wanted);

    /// For each frame in turn, as parts of the picture.
    const std::vector<Region>& of(const FrameState& frame);

private:
    Framing framing_;
    int width_;
    int height_;
    bool own_are_right_;
    std::shared_ptr<std::vector<RegionOfInterest>> from_later_;
    std::vector<Region> latest_;
    int64_t seen_at_ = 0;
};

}  // namespace clumen
