#pragma once

#include "modules/stabilize/optics.h"
#include "modules/stabilize/smoothing.h"

namespace clumen::stabilize {

/// How far a view may move before its edge leaves the frame.
class Corridor {
public:
    /// By how much of its crop a view may shrink further, to take out shake in the picture's scale.
    static constexpr double breathing = 0.03;

    explicit Corridor(const Optics& optics);

    /// The further crop that would bring `view` inside; below zero if it has some to spare.
    double overhang(const View& view) const { return overhang(optics_.places(view, border_)); }
    /// What keeps a correction inside, with the map taken to be linear.
    std::vector<Wall> walls(double crop, const Sweep& sweep) const;

    /// `view`, with as little of its correction and sweep given up as leaves no pixel empty.
    View inside(const View& view) const;

private:
    double overhang(const std::vector<Vec2>& places) const;

    const Optics& optics_;
    std::vector<Vec2> border_;
    /// How each point of the border moves, across and down, for a pixel along each axis.
    std::vector<std::array<Motion, 2>> slopes_;
};

}  // namespace clumen::stabilize
