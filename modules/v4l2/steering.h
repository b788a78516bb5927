// Between a pipeline's requests and a sensor's registers.
#pragma once

#include <mutex>

#include "modules/v4l2/sensor.h"

namespace clumen::v4l2 {

/// What frames carry. It only gathers requests, so it never blocks, and may outlive its camera.
class Mailbox : public SensorControl {
public:
    explicit Mailbox(const SensorLimits& limits) : limits_(limits) {}

    SensorLimits limits() const override { return limits_; }
    void request(const SensorSettings& settings) override;
    /// All that has been requested since the last call.
    SensorSettings collect();

private:
    const SensorLimits limits_;
    std::mutex mutex_;
    SensorSettings requested_;
};

/// Writes each request to the sensor during the right frame. For the capturing thread alone.
class Steering {
public:
    /// The first of `heralds` that can tell when a frame starts is asked to.
    Steering(Sensor& sensor, const std::vector<std::shared_ptr<const Node>>& heralds);
    Steering(const Steering&) = delete;
    Steering& operator=(const Steering&) = delete;
    ~Steering();

    /// The descriptor that has an exception when a frame starts, or -1.
    int herald() const { return herald_ ? herald_->descriptor() : -1; }
    /// The driver's number for the last frame that has started since the last call.
    std::optional<uint32_t> take_start();
    /// Whether starts are being told. Some drivers only promise it.
    bool hears_starts() const { return hears_starts_; }

    /// `wait` is how long it is until the frame really begins.
    void begin_frame(int64_t frame, std::chrono::duration<double> wait = {});
    Capture capture_of(int64_t frame) const;

private:
    Sensor& sensor_;
    Ref<Mailbox> mailbox_;
    DelayedControls delayed_;
    std::shared_ptr<const Node> herald_;
    bool hears_starts_ = false;
    int64_t begun_ = -1;
};

}  // namespace clumen::v4l2
