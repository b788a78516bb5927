#pragma once

#include <optional>

#include "modules/stabilize/track.h"

namespace clumen::stabilize {

/// What the tracks say of the camera between two frames.
struct Measurement {
    /// Nothing if it cannot be told, as in a blank frame.
    std::optional<Motion> motion;
    /// Both frames have detail, but not the same.
    bool cut = false;
    /// What no `Motion` does, and a rolling shutter gives away: dx/dy + dy/dx, and dy/dy - dx/dx.
    Vec2 strain;
};

/// Finds the background's motion among the tracks. It remembers which patches have moved with the background,
/// so something that comes to fill most of the picture does not take it along.
class MotionFit {
public:
    explicit MotionFit(const Extent& extent) : extent_(extent) {}

    Measurement next(const Tracks& tracks);

private:
    Extent extent_;
    /// From 0 to 1, for each patch.
    std::vector<double> trust_;
};

}  // namespace clumen::stabilize
