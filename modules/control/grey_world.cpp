#include "modules/control/grey_world.h"

#include <algorithm>

namespace clumen {

std::array<double, 3> grey_world_gains(const std::array<double, 3>& sums) {
    // No real light and sensor need more; a scene of one colour would ask for it.
    static constexpr double max_gain = 8;
    const auto gain = [green = sums[1]](double sum) {
        return sum > 0 && green > 0 ? std::clamp(green / sum, 1 / max_gain, max_gain) : 1.0;
    };
    return {gain(sums[0]), 1, gain(sums[2])};
}

}  // namespace clumen
