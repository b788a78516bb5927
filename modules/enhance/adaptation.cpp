#include "modules/enhance/adaptation.h"

#include <algorithm>
#include <cmath>

namespace clumen {

const std::vector<double>& Adaptation::follow(const std::vector<double>& measured, std::vector<double> scene,
                                              Time now) {
    if (state_.empty()) {
        state_ = halfway_ = measured;
    } else {
        double change = 0;
        for (size_t i = 0; i < scene.size(); ++i) change += std::abs(scene[i] - scene_[i]);
        const bool is_timed = now && then_ && *now > *then_;
        const double elapsed = is_timed ? std::chrono::duration<double>(*now - *then_).count() : 1.0 / 30;
        const double share =
            std::max(-std::expm1(-2 * elapsed / seconds_),
                     smooth_step(change / static_cast<double>(scene.size()), cut_ / 2, cut_));
        for (size_t i = 0; i < state_.size(); ++i) {
            halfway_[i] = std::lerp(halfway_[i], measured[i], share);
            state_[i] = std::lerp(state_[i], halfway_[i], share);
        }
    }
    scene_ = std::move(scene);
    then_ = now;
    return state_;
}

double smooth_step(double value, double from, double to) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

int cell_size(int width, int height, int cells, int least) {
    int size = least;
    while (std::sqrt(1.0 * width * height) > cells * size) size *= 2;
    return size;
}

}  // namespace clumen
