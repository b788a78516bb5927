#pragma once

#include <array>
#include <functional>

#include <clumen/image/frame_format.h>

#include "modules/v4l2/control.h"
#include "modules/v4l2/options.h"

namespace clumen::v4l2 {

/// Where a camera's controls are.
struct SensorParts {
    /// The entity's name, or the camera's.
    std::string name;
    /// A sub-device, or the video node.
    std::shared_ptr<const Node> sensor;
    std::shared_ptr<const Node> lens;
    /// Of the picture as the sensor sends it.
    int width = 0;
    int height = 0;
};

/// Exposure, gain and focus in clumen's units, and the frame's timing. Not thread-safe.
class Sensor {
public:
    /// Tries for the rate `wanted` by the vertical blanking, unless the video node has a `rate` of its own.
    Sensor(SensorParts parts, const Options& options, std::optional<Rational> rate,
           std::optional<Rational> wanted);
    Sensor(const Sensor&) = delete;
    Sensor& operator=(const Sensor&) = delete;
    /// Gives back to the camera what it had been controlling itself.
    ~Sensor();

    const SensorModel& model() const { return model_; }
    std::optional<Rational> rate() const { return rate_; }
    /// From the end of one frame to the start of the next. Zero if unknown.
    std::chrono::duration<double> blanking() const { return blanking_; }
    /// Says which controls are there but cannot be used for want of a fact, and how to state it.
    void warn_of_unknowns() const;

    SensorLimits limits() const;
    /// Unset for whatever the camera is controlling itself.
    SensorSettings read() const;
    /// Switches the camera's own exposure and gain control off.
    void take_over_exposure();
    /// Returns what the sensor took. A refusal is a warning.
    SensorSettings write(const SensorSettings& settings);

private:
    struct Knob {
        std::optional<double> SensorSettings::*setting;
        Control control;
        std::function<double(double)> to_value;
        std::function<double(double)> to_code;
        /// The switch of the camera's own algorithm, and its position for "off".
        std::optional<Control> automatic;
        int64_t manual = 0;
        /// The switch's position before we took over.
        std::optional<int64_t> restore;
        std::optional<int64_t> written;
        bool warned = false;

        bool is_automatic() const { return automatic && automatic->get() != manual; }
        void take_over();
    };

    std::optional<Control> writable(uint32_t id) const;
    void settle_timing(const Options& options, std::optional<Rational> wanted);
    void add_exposure();
    void add_gain();
    void add_focus();

    SensorParts parts_;
    SensorModel model_;
    std::optional<Rational> rate_;
    std::optional<double> line_time_;
    std::chrono::duration<double> blanking_{};
    std::vector<Knob> knobs_;
    std::vector<std::string> unknowns_;
};

}  // namespace clumen::v4l2
