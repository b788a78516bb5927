// What `analyze` and the handlers that use its regions leave for each other in a graph.
#pragma once

#include <memory>

#include <clumen/pipeline/regions.h>

namespace clumen {

/// The way back to a handler that comes earlier in the chain.
struct RegionFeedback {
    struct Listener {
        /// Of the latest frame to have left `analyze`, in the input's pixels.
        std::shared_ptr<std::vector<RegionOfInterest>> latest;
        /// `RegionTrail::bends` where it stands.
        int bends;
        /// Whether the user is to be told if it cannot have them.
        bool wanted;
    };

    std::vector<Listener> listeners;
};

/// The longest `interval` so far.
struct AnalysisInterval {
    int frames = 1;
};

}  // namespace clumen
