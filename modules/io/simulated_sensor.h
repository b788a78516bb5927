#pragma once

#include <array>
#include <vector>

#include "modules/io/reader.h"

namespace clumen::io {

/// The physics of a small sensor and of the light that it stands in.
struct SensorModel {
    /// White-balanced camera RGB to linear sRGB, by rows; each sums to 1.
    std::array<double, 9> color_matrix{1.66, -0.52, -0.14, -0.28, 1.54, -0.26, 0.02, -0.58, 1.56};
    /// The response of R, G and B to a white surface in this light, against the greatest that they can give.
    std::array<double, 3> illuminant{0.50, 0.95, 0.58};
    /// As a part of the range of codes: 64 at 10 bits.
    double black_level = 1.0 / 16;
    /// In electrons.
    double full_well = 12000;
    double read_noise = 3;
    uint64_t seed = 1;
};

/// A camera that looks at a `TestScene`. Each frame has noise of its own, and is the same on every run.
class SimulatedSensor : public Reader {
public:
    /// The mode is `options`' size and Bayer format, by default 1920x1080 `rggb10`.
    explicit SimulatedSensor(const InputOptions& options, const SensorModel& model = {});

    std::optional<Frame> read() override;
    bool skip() override;

private:
    void render_scene();

    SensorModel model_;
    size_t stride_;
    float black_code_;
    float white_code_;
    /// The mean signal at each site, where 1 fills the well.
    std::vector<float> light_;
    uint64_t frame_number_ = 0;
};

}  // namespace clumen::io
