// A sensor takes some frames to apply a control, and not as many for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include <clumen/image/sensor_control.h>

namespace clumen {

/// A value that is written during frame N first shows in frame N + delay.
struct SensorDelays {
    int exposure = 2;
    int gain = 1;
    int focus = 2;
};

/// Holds the faster controls back, so that what is requested together lands on one frame, and remembers what
/// each frame had. It knows no device, and is not thread-safe.
class DelayedControls {
public:
    /// How many frames back `settings_of` can look.
    static constexpr int64_t memory = 64;

    /// `initial` is what the sensor holds before its first frame.
    explicit DelayedControls(const SensorSettings& initial, SensorDelays delays = {})
        : initial_(initial),
          latency_(std::max({delays.exposure, delays.gain, delays.focus})),
          controls_{{{&SensorSettings::exposure, delays.exposure},
                     {&SensorSettings::gain, delays.gain},
                     {&SensorSettings::focus, delays.focus}}} {}

    /// For each control, the last request before a frame begins is the one that counts.
    void request(const SensorSettings& settings) {
        for (const Control& control : controls_)
            if (settings.*control.value) requested_.*control.value = settings.*control.value;
    }

    /// Call it as frames begin, with rising numbers; any may be missed. `write` is given the values that are
    /// due, if any are, and returns those that the sensor took: rounded, or unset where it refused.
    template <typename Write>
    void begin_frame(int64_t frame, Write write) {
        SensorSettings due;
        for (Control& control : controls_) {
            if (const auto value = requested_.*control.value)
                control.waiting[frame + latency_ - control.delay] = *value;
            due.*control.value = latest(control.waiting, frame);
            control.waiting.erase(control.waiting.begin(), control.waiting.upper_bound(frame));
        }
        requested_ = {};
        if (due == SensorSettings{}) return;

        const SensorSettings taken = write(due);
        for (Control& control : controls_) {
            if (const auto value = taken.*control.value) control.landed[frame + control.delay] = *value;
            while (control.landed.size() > 1 && std::next(control.landed.begin())->first <= frame - memory)
                control.landed.erase(control.landed.begin());
        }
    }

    /// For a sensor that takes whatever it is given.
    void begin_frame(int64_t frame) {
        begin_frame(frame, [](const SensorSettings& due) { return due; });
    }

    /// What the frame really has, even if a missed frame made a write late.
    SensorSettings settings_of(int64_t frame) const {
        SensorSettings settings = initial_;
        for (const Control& control : controls_)
            if (const auto value = latest(control.landed, frame)) settings.*control.value = value;
        return settings;
    }

private:
    /// Values by frame.
    using Timeline = std::map<int64_t, double>;

    struct Control {
        std::optional<double> SensorSettings::*value;
        int delay;
        Timeline waiting;  ///< By the frame during which to write them.
        Timeline landed;   ///< By the first frame that has them.
    };

    static std::optional<double> latest(const Timeline& timeline, int64_t frame) {
        const auto after = timeline.upper_bound(frame);
        return after == timeline.begin() ? std::nullopt : std::optional(std::prev(after)->second);
    }

    SensorSettings initial_;
    SensorSettings requested_;
    /// A request lands this many frames after the next to begin.
    int latency_;
    std::array<Control, 3> controls_;
};

}  // namespace clumen
