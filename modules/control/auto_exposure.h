#pragma once

#include "modules/control/metering.h"

namespace clumen {

/// Exposures, as time multiplied by gain. For a file, the exposure that it was taken with is 1.
struct ExposureTarget {
    double picture = 1;
    double sensor = 1;
};

/// Follows the light through a stream. Each target comes from one frame's statistics and the exposure that
/// this same frame had, so no delay between asking and getting can make it overshoot.
class AutoExposure {
public:
    /// `reading` is the meter's, of `statistics`.
    ExposureTarget update(const FrameStatistics& statistics, const Reading& reading);

private:
    ExposureTarget aim(const FrameStatistics& statistics, const Reading& reading);

    /// The last frame whose exposure was about right, if there has been one, and what it asked for.
    FrameStatistics reference_;
    ExposureTarget reference_target_;
    std::optional<ExposureTarget> target_;
    /// Up to this frame, targets are taken at once.
    int64_t hurry_until_ = 0;
};

}  // namespace clumen
