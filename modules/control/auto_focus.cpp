#include "modules/control/auto_focus.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clumen {
namespace {

constexpr int coarse_steps = 12;
constexpr int fine_steps = 8;
/// Frames to wait for a lens to get where it was sent.
constexpr int patience = 16;

/// A search starts after this many frames that differ by less than `steady`, and again after as many that
/// differ from the focused one by more than `changed`.
constexpr int confirming_frames = 3;
constexpr double steady = 1.12;
constexpr double changed = 1.3;
/// A sweep whose best reading is not this much above its worst has found only noise.
constexpr double least_peak = 1.15;

bool differ(double a, double b, double ratio) {
    return a > b * ratio || b > a * ratio;
}

constexpr auto by_sharpness = &std::pair<const double, double>::second;

}  // namespace

FocusReading FocusReading::of(const FrameStatistics& statistics, const Region& region) {
    double sharpness = 0;
    double level = 0;
    double total = 0;
    for (const Zone& zone : statistics.zones) {
        const double weight = region.weight_of(zone, statistics);
        // A lamp's disc keeps a hard edge, and grows, as it goes out of focus.
        sharpness += weight * zone.sharpness * std::max(1 - 10.0 * zone.clipped, 0.0);
        level += weight * zone.colour[1];
        total += weight;
    }
    if (level <= 0) return {statistics.taken.focus.value_or(0)};
    return {statistics.taken.focus.value_or(0), sharpness * total / (level * level),
            level / total / statistics.taken.gain.value_or(1)};
}

FocusState AutoFocus::state() const {
    if (phase_ != Phase::Watching) return FocusState::Searching;
    return found_ ? FocusState::Focused : FocusState::Failed;
}

void AutoFocus::enter(Phase phase) {
    phase_ = phase;
    frames_ = 0;
}

void AutoFocus::start_sweep(Phase phase, double from, double to, int steps) {
    enter(phase);
    from_ = std::max(from, far_);
    to_ = std::min(to, near_);
    steps_ = steps;
    sharpness_.clear();
}

std::optional<double> AutoFocus::update(const FocusReading& reading, bool continuous) {
    if (phase_ == Phase::Coarse || phase_ == Phase::Fine) return sweep(reading);
    if (phase_ == Phase::Arriving) {
        // The sweep may have passed this place too, so the request needs time to come round.
        const bool there = std::abs(reading.position - to_) < (near_ - far_) / 200 && frames_ >= patience / 2;
        if (!there && ++frames_ <= patience) return std::nullopt;
        // If it is less sharp here than the sweep found it, the scene has changed already.
        reference_ = reading;
        if (found_) reference_.sharpness = std::max(reading.sharpness, best()->second);
        enter(Phase::Watching);
    } else if (phase_ == Phase::Watching) {
        frames_ = continuous && differ(reading.sharpness, reference_.sharpness, changed) ? frames_ + 1 : 0;
        if (frames_ >= confirming_frames) enter(Phase::Waiting);
    } else {
        const bool moving = differ(reading.sharpness, reference_.sharpness, steady) ||
                            differ(reading.level, reference_.level, steady);
        reference_ = reading;
        frames_ = moving ? 0 : frames_ + 1;
        if (frames_ >= confirming_frames) start_sweep(Phase::Coarse, far_, near_, coarse_steps);
    }
    return std::nullopt;
}

std::optional<double> AutoFocus::sweep(const FocusReading& reading) {
    // Readings in another light, with other noise, cannot be compared with those so far.
    if (differ(reading.level, reference_.level, 2)) {
        enter(Phase::Waiting);
        return reference_.position;
    }
    const double half_step = (to_ - from_) / steps_ / 2;
    if (reading.position > from_ - half_step && reading.position < to_ + half_step)
        sharpness_[reading.position] = reading.sharpness;
    const int step = frames_++;
    if (phase_ == Phase::Coarse && is_past_peak()) return end_sweep();
    if (step <= steps_) return std::lerp(from_, to_, 1.0 * step / steps_);
    if (std::abs(reading.position - to_) < half_step || step > steps_ + patience) return end_sweep();
    return std::nullopt;
}

/// Whether the sweep has come down the far side of a peak. Only readings up to the first gap count, since the
/// place where the lens stood before may lie well ahead.
bool AutoFocus::is_past_peak() const {
    const double step = (to_ - from_) / steps_;
    double last = from_ - step;
    double highest = 0;
    int low_readings = 0;
    for (const auto& [position, sharpness] : sharpness_) {
        if (position - std::exchange(last, position) > 1.5 * step) break;
        highest = std::max(highest, sharpness);
        low_readings = sharpness < 0.6 * highest ? low_readings + 1 : 0;
    }
    return low_readings >= 2 && best()->second == highest;
}

double AutoFocus::end_sweep() {
    if (phase_ == Phase::Coarse && !sharpness_.empty()) {
        found_ = best()->second > least_peak * std::ranges::min_element(sharpness_, {}, by_sharpness)->second;
        if (found_) {
            const double centre = peak();
            const double reach = (to_ - from_) / steps_;
            start_sweep(Phase::Fine, centre - reach, centre + reach, fine_steps);
            return from_;
        }
    }
    found_ = found_ && !sharpness_.empty();
    to_ = found_ ? peak() : reference_.position;
    enter(Phase::Arriving);
    return to_;
}

AutoFocus::Readings::const_iterator AutoFocus::best() const {
    return std::ranges::max_element(sharpness_, {}, by_sharpness);
}

/// The top of the parabola through the best reading and its neighbours.
double AutoFocus::peak() const {
    const auto top = best();
    if (top == sharpness_.begin() || std::next(top) == sharpness_.end()) return top->first;
    const auto [left, left_value] = *std::prev(top);
    const auto [right, right_value] = *std::next(top);
    // Its slope, which is linear, is known midway to each neighbour.
    const double rise = (top->second - left_value) / (top->first - left);
    const double fall = (top->second - right_value) / (right - top->first);
    return std::lerp(left + top->first, top->first + right, rise / (rise + fall)) / 2;
}

}  // namespace clumen
