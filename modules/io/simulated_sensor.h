#pragma once

#include <vector>

#include "modules/io/reader.h"
#include "modules/io/sensor_model.h"

namespace clumen::io {

/// A camera that looks at a `TestScene`. Each frame has noise of its own, and is the same on every run that
/// asks the same of it. Frames carry its `SensorControl`: what is requested after frame N is read lands on
/// frame N + 3, since N + 1 has begun and an exposure takes two more.
class SimulatedSensor : public Reader {
public:
    /// The mode is `options`' size, Bayer format and rate, by default 1920x1080 `rggb10` at 30 frames a
    /// second.
    explicit SimulatedSensor(const InputOptions& options, SensorModel model = {});
    ~SimulatedSensor() override;

    std::optional<Frame> read() override;
    bool skip() override;

    /// True for a pixel that is stuck at white, false for one at black, and nothing for one that works.
    std::optional<bool> stuck_at(int x, int y) const;

private:
    class Controls;

    void render_scene();
    const std::vector<float>& image_through_lens(int64_t frame, std::optional<double> position);

    SensorModel model_;
    size_t stride_;
    /// Seconds.
    double frame_time_;
    Ref<Controls> controls_;
    float black_code_;
    float white_code_;
    /// What each site sees in focus, where a white surface is 1.
    std::vector<float> scene_;
    /// The same, blurred by `blur_` pixels.
    std::vector<float> blurred_;
    double blur_ = -1;
    int64_t frame_number_ = 0;
};

}  // namespace clumen::io
