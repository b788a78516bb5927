#include "modules/control/auto_white_balance.h"

#include "modules/control/illuminant.h"

namespace clumen {

std::optional<Chroma> AutoWhiteBalance::estimate(const FrameStatistics& statistics,
                                                 std::optional<Chroma> lit_by) {
    const double temperature = lit_by ? locus_.temperature_of(*lit_by) : usual_temperature;
    return estimate_illuminant(shading_.corrected(statistics, temperature), locus_, latest_);
}

std::optional<Chroma> AutoWhiteBalance::update(const FrameStatistics& statistics) {
    // A step is nine tenths done in 18 frames.
    constexpr double usual_pace = 0.12;
    // While a camera finds its exposure, the first frames say little.
    constexpr double first_pace = 0.4;
    constexpr int first_frames = 12;

    // Shading depends on the temperature, so a first frame is looked at twice.
    const auto seen = estimate(statistics, latest_ ? latest_ : estimate(statistics, {}));
    if (!seen) return light_;
    latest_ = seen;
    const double pace = statistics.frame < first_frames ? first_pace : usual_pace;
    light_ = light_ ? light_->towards(*seen, pace) : seen;
    return light_;
}

}  // namespace clumen
