#pragma once

#include <algorithm>
#include <array>

#include <clumen/pipeline/picture.h>

#include "modules/control/metadata_keys.h"
#include "modules/tuning/tuning.h"

namespace clumen {

/// What the handlers before a stage did to each frame. Metadata alone would not do: a handler later in the
/// chain may have written its own already.
class Upstream {
public:
    explicit Upstream(const Picture& picture)
        : balanced_(picture.applied.contains("white-balance")),
          exposed_(picture.applied.contains("exposure")),
          denoised_(picture.applied.contains("raw-denoise")),
          compressed_(picture.applied.contains("tonemap")) {}

    /// What red, green and blue have been multiplied by since the sensor.
    std::array<double, 3> gains(const FrameState& frame) const {
        std::array<double, 3> gains{};
        for (size_t colour = 0; colour < 3; ++colour)
            gains[colour] = found(frame, balanced_, keys::white_balance_gains, 1, colour) *
                            found(frame, exposed_, keys::digital_gain, 1);
        return gains;
    }

    /// The least value that a saturated sample can have.
    double saturation(const FrameState& frame) const {
        return compressed_ ? 1 : std::ranges::min(gains(frame));
    }

    double temperature(const FrameState& frame) const {
        return found(frame, balanced_, keys::temperature, usual_temperature);
    }

    /// On the 8-bit scale, as `raw-denoise` found it.
    double noise(const FrameState& frame, double otherwise) const {
        return found(frame, denoised_, keys::noise, otherwise);
    }

private:
    static double found(const FrameState& frame, bool applied, const char* key, double otherwise,
                        size_t index = 0) {
        const auto entry = frame.metadata.find(key);
        return applied && entry != frame.metadata.end() ? entry->second.at(index) : otherwise;
    }

    bool balanced_;
    bool exposed_;
    bool denoised_;
    bool compressed_;
};

}  // namespace clumen
