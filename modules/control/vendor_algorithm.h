#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <clumen/clumen_control.h>

#include "modules/control/statistics.h"

namespace clumen {

/// A shared object that implements clumen_control.h, and its state for one stream.
class VendorAlgorithm {
public:
    using Step = clumen_control_step clumen_control_algorithm::*;

    /// What a step has set.
    struct Result {
        std::optional<double> red_gain;
        std::optional<double> blue_gain;
        std::optional<double> temperature;
        std::optional<double> digital_gain;
        /// Within the limits, and only for controls that have them.
        SensorSettings request;
    };

    /// Throws if the file is not such an object, or is for a later version.
    VendorAlgorithm(std::string path, std::string options);

    /// Throws unless it has `step`, which is what the handler called `name` needs.
    void require(Step step, std::string_view name) const;

    /// Starts a stream, with a new state.
    void restart();
    /// Throws if the step fails, or gives a value that no picture could take.
    Result run(Step step, int64_t frame, const SensorSettings& taken, const FrameStatistics& statistics,
               const SensorLimits& limits);

private:
    std::string path_;
    std::string options_;
    /// Declared before the state, which its code destroys.
    std::shared_ptr<void> library_;
    const clumen_control_algorithm* algorithm_ = nullptr;
    std::shared_ptr<void> state_;
};

}  // namespace clumen
