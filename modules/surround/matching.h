// Gains that make neighbouring cameras agree on the brightness and colour of the ground that both see.
#pragma once

#include <span>

#include "modules/surround/scene.h"

namespace clumen::surround {

class Matching {
public:
    /// The probes are laid out as a picture of this many columns and rows.
    static constexpr int side = 32;
    static constexpr int probe_count = side * side;

    /// A camera's R, G and B at each probe.
    using Colors = std::array<std::vector<float>, 3>;

    Matching(const lens::Rig& rig, const Outline& vehicle);

    /// Where the probes are in a camera's frames: all the x, and then all the y.
    const std::vector<float>& places(size_t camera) const { return places_[camera]; }

    /// R, G and B for each camera, for values with the picture's curve. After a stream's first frame, they
    /// move only part of the way to what these colours call for.
    std::vector<double> update(std::span<const Colors> cameras, bool is_first);

private:
    struct Overlap {
        size_t first;
        size_t second;
        std::vector<int> probes;
    };

    std::vector<std::vector<float>> places_;
    std::vector<Overlap> overlaps_;
    std::vector<double> log_gains_;
};

}  // namespace clumen::surround
