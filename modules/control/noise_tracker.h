// What the noise estimates of raw and of finished pictures have in common.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace clumen {

/// Moves the flattest `share` of `areas`, and at least `least` of them, to the front. They are taken to hold
/// only noise. The last is the roughest of them. `areas` is not empty.
template <typename Area, typename Roughness = std::identity>
std::span<const Area> flattest(std::vector<Area>& areas, double share, size_t least = 1,
                               Roughness roughness = {}) {
    const size_t count =
        std::min(std::max(static_cast<size_t>(share * areas.size()) + 1, least), areas.size());
    std::ranges::nth_element(areas, areas.begin() + static_cast<ptrdiff_t>(count - 1), {}, roughness);
    return {areas.data(), count};
}

/// Follows a noise level slowly enough that the filter which it steers does not flicker.
class NoiseTracker {
public:
    /// `seen` is empty for a frame that does not show its noise. So is the result, until one has.
    std::optional<double> follow(int64_t frame, std::optional<double> seen) {
        if (frame == 0 || !level_)
            level_ = seen;
        else if (seen)
            *level_ += speed * (*seen - *level_);
        return level_;
    }

private:
    /// The share of a change that each frame follows.
    static constexpr double speed = 0.2;

    std::optional<double> level_;
};

}  // namespace clumen
