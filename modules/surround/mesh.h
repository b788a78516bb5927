// Which cameras show each part of the view, and from where in their pictures. It changes only when the viewer
// moves, so the host works it out, and a pixel costs the device little more than its samples.
#pragma once

#include "modules/surround/scene.h"

namespace clumen::surround {

class Mesh {
public:
    Mesh(lens::Rig rig, const Viewer& viewer);

    /// Pixels from one node to the next.
    int step() const { return step_; }
    /// Of one layer. Each camera has three, below one another: x, y and weight.
    int rows() const { return viewer_.size.height / step_ + 2; }
    Grid grid() const;

    /// The settings are those of `surround`.
    const std::vector<float>& nodes(const Settings& settings);

private:
    void rebuild(const Eye& eye, double feather);

    lens::Rig rig_;
    Viewer viewer_;
    int step_;
    std::vector<double> made_for_;
    std::vector<float> nodes_;
};

}  // namespace clumen::surround
