// What a report says of each contender, worked out from the times of its rounds.
#pragma once

#include <optional>

#include "bench/report.h"

namespace clumen::bench {

struct Figures {
    /// `result` must have been timed.
    Figures(const Report& report, const Result& result);

    double median_ms = 0;
    /// The interquartile range over the median.
    double spread = 0;
    double ns_per_pixel = 0;
    /// The limit's time over this one's.
    std::optional<double> share_of_limit;
    /// How many times as fast as each peer on the same clock.
    std::vector<std::pair<std::string, double>> speed_ups;
};

}  // namespace clumen::bench
