#include "modules/enhance/tone_compression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "modules/enhance/distribution.h"

namespace clumen {
namespace {

constexpr size_t quantiles = 128;
/// 18% of white, and the room that a display has on each side of it. A shoulder follows, for what
/// is brighter still.
constexpr double grey = -2.47;
constexpr double display_darkest = grey - 4.3;
constexpr double display_brightest = grey + 2.5;

constexpr double least_slope = 0.2;
constexpr int middle_level = ToneCompression::levels / 2;

// A scene's ends are the means of its darkest and brightest 6%. A single quantile would leap as a lamp came
// into view.
constexpr size_t tail = 8;

double dark_end(std::span<const double> tones) {
    return std::reduce(tones.begin(), tones.begin() + tail) / tail;
}

double bright_end(std::span<const double> tones) {
    return std::reduce(tones.end() - tail, tones.end()) / tail;
}

}  // namespace

std::vector<double> tone_summary(std::span<const float> stops, const ToneLimits& limits) {
    // Pure black is a border or a matte, and no part of the scene.
    constexpr float black = -39;
    Distribution scene(-40, 40);
    for (const float sample : stops)
        if (sample > black) scene.add(std::max<double>(sample, limits.noise));
    if (scene.total() == 0) scene.add(grey);
    std::vector<double> summary = scene.summary(quantiles);
    summary.push_back(scene.quantile(0.999));
    return summary;
}

ToneCompression::ToneCompression(std::span<const double> summary, const ToneLimits& limits,
                                 const ToneWishes& wishes)
    : first_(std::reduce(summary.begin(), summary.end() - 1) / quantiles - middle_level * level_stops),
      detail_(wishes.detail) {
    const auto tones = summary.first(quantiles);
    const double mean = first_ + middle_level * level_stops;
    const double lift = limits.is_exposed ? std::clamp((grey - mean) / 2, 0.0, 2.0) : grey - mean;
    double range = display_brightest - display_darkest;
    // An exposed picture may fit already, and yet have no room above for its shadows to be raised.
    if (limits.is_exposed) range = std::min(range, display_brightest - (dark_end(tones) + lift));
    share_out(tones, range);
    place(tones, mean + lift, limits);

    // With no strength, a picture that has a white is left as it is, and any other is only exposed.
    const double plain = limits.white ? 0 : middle_gain();
    for (int level = 0; level < levels; ++level) {
        const double stops = first_ + level * level_stops;
        curve_[level] = std::lerp(stops + plain, curve_[level], wishes.strength) + wishes.exposure;
    }
    // The summary is of means, and single pixels are brighter.
    constexpr double margin = 0.6;
    peak_ = (*this)(summary.back()) + margin;
    if (limits.white) peak_ = std::min(peak_, (*this)(*limits.white));
    peak_ = std::clamp(peak_, 0.0, 3.0);
}

double ToneCompression::operator()(double stops) const {
    const double place = (stops - first_) / level_stops;
    const double inside = std::clamp(place, 0.0, levels - 1.001);
    const auto level = static_cast<size_t>(inside);
    return std::lerp(curve_[level], curve_[level + 1], inside - std::floor(inside)) +
           (place - inside) * level_stops;
}

double ToneCompression::middle_gain() const {
    return curve_[middle_level] - (first_ + middle_level * level_stops);
}

/// Levels that hold much of the picture keep their contrast, and empty ones give way; none gains any. After
/// Ward Larson, Rushmeier and Piatko, "A Visibility Matching Tone Reproduction Operator", 1997.
void ToneCompression::share_out(std::span<const double> tones, double most_range) {
    std::array<double, levels - 1> claims{};
    for (int level = 0; level + 1 < levels; ++level) {
        const double stops = first_ + (level + 0.5) * level_stops;
        double density = 0.003;
        for (const double tone : tones)
            if (std::abs(stops - tone) < 4)
                density += std::exp(-0.5 * (stops - tone) * (stops - tone)) / quantiles;
        // Below the scene the slope returns to 1, so that black stays black.
        const double below = std::clamp((dark_end(tones) - stops) / 3, 0.0, 1.0);
        claims[level] = std::pow(density + below * below, 0.6);
    }
    double fits = 0;
    double too_steep = 40;
    for (int round = 0; round < 20; ++round) {
        const double scale = (fits + too_steep) / 2;
        for (int level = 1; level < levels; ++level)
            curve_[level] =
                curve_[level - 1] + level_stops * std::clamp(scale * claims[level - 1], least_slope, 1.0);
        const double range = (*this)(bright_end(tones)) - (*this)(dark_end(tones));
        (range > most_range ? too_steep : fits) = scale;
    }
}

/// Puts the scene's mean at `wanted`, as far as its ends allow.
void ToneCompression::place(std::span<const double> tones, double wanted, const ToneLimits& limits) {
    double shift = wanted - curve_[middle_level];
    if (!limits.is_exposed) shift = std::max(shift, display_darkest - (*this)(dark_end(tones)));
    shift = std::min(shift, display_brightest - (*this)(bright_end(tones)));
    if (limits.white) shift = std::max(shift, -(*this)(*limits.white));
    for (double& stops : curve_) stops += shift;
}

std::vector<double> ToneCompression::rule() const {
    // How hard the levels at the ends of one step push each other apart. It makes up for the contrast that
    // the curve takes, but stays under twice the slope, past which an edge would reverse.
    const auto push = [&](int step) {
        const double slope = (curve_[step + 1] - curve_[step]) / level_stops;
        return level_stops * std::min(1.4 * detail_ * std::max(1 - slope, 0.0), 1.6 * slope);
    };
    std::vector<double> rows(size_t{rule_rows} * levels);
    const auto at = [&](int row, int level) -> double& { return rows[row * levels + level]; };
    // Each pair pushes equally both ways, so a flat area is moved by nothing.
    for (int level = 0; level < levels; ++level) {
        at(0, level) = curve_[level] - (first_ + level * level_stops);
        if (level < 1) continue;
        at(2, level) = push(level - 1);
        at(3, level - 1) = -at(2, level);
        if (level < 2) continue;
        at(1, level) = std::min(push(level - 1), push(level - 2)) / 2;
        at(4, level - 2) = -at(1, level);
    }
    return rows;
}

}  // namespace clumen
