// The curve that fits a scene's range of light to a display's. All numbers are in stops from white.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace clumen {

/// What is known of a picture before it is looked at.
struct ToneLimits {
    /// Anything darker is noise, and not worth room on the display.
    double noise = -40;
    /// Where the picture clips, if it does. That must stay white.
    std::optional<double> white;
    /// A camera or a person has chosen its exposure, so a night scene is to stay dark.
    bool is_exposed = false;
};

struct ToneWishes {
    double strength = 1;
    double exposure = 0;
    double detail = 1;
};

/// Evenly spread quantiles of `stops`, and last, their peak.
std::vector<double> tone_summary(std::span<const float> stops, const ToneLimits& limits);

/// A curve through levels that are evenly spaced around the scene's mean.
class ToneCompression {
public:
    static constexpr int levels = 32;
    static constexpr double level_stops = 0.75;
    static constexpr int rule_rows = 5;

    ToneCompression(std::span<const double> summary, const ToneLimits& limits, const ToneWishes& wishes);

    /// The scene's light at level 0.
    double first() const { return first_; }
    double operator()(double stops) const;
    /// What the curve adds to the scene's mean.
    double middle_gain() const;
    /// The light, after the curve, that the display's white is to show.
    double peak() const { return peak_; }
    /// For `level_gains` in cl_kernel/enhance/local_tone.cl.
    std::vector<double> rule() const;

private:
    void share_out(std::span<const double> tones, double most_range);
    void place(std::span<const double> tones, double wanted, const ToneLimits& limits);

    double first_;
    double detail_;
    double peak_ = 0;
    std::array<double, levels> curve_{};
};

}  // namespace clumen
