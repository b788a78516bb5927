#include "modules/stabilize/gyro_sync.h"

#include <algorithm>
#include <utility>

namespace clumen::stabilize {
namespace {

/// Seconds between candidates. A parabola through the best three does the rest.
constexpr double spacing = 0.004;
/// What is left of the sums after each frame, so that the offset follows a clock that drifts.
constexpr double memory = 0.999;

}  // namespace

GyroSync::GyroSync(const GyroLog& log, double offset, double reach, std::optional<GyroAxes> axes)
    : log_(log), axes_(axes) {
    const int steps = static_cast<int>(std::ceil(reach / spacing));
    for (int step = -steps; step <= steps; ++step) candidates_.push_back({offset + step * spacing});
}

void GyroSync::add(double time, const std::optional<Motion>& motion) {
    // As the camera turns, in pixels.
    std::optional<Vec3> turn;
    if (motion) turn = {motion->by[Motion::Y], -motion->by[Motion::X], -motion->by[Motion::Roll]};
    const Vec3 change = turn && turn_ ? *turn - *turn_ : Vec3{};
    const bool counts = length(change) > 0.1;
    turn_ = turn;

    const Three seen{change.x, change.y, change.z};
    for (Candidate& candidate : candidates_) {
        const Vec3 angle = log_.angle(time + candidate.offset);
        const Vec3 next = angle - std::exchange(candidate.angle, angle);
        const Vec3 difference = next - std::exchange(candidate.turn, next);
        const Three logged{difference.x, difference.y, difference.z};
        for (size_t j = 0; counts && j < 3; ++j) {
            candidate.squares[j] = memory * candidate.squares[j] + logged[j] * logged[j];
            for (size_t i = 0; i < 3; ++i)
                candidate.products[i][j] = memory * candidate.products[i][j] + seen[i] * logged[j];
        }
    }
    if (!counts) return;
    squares_ = memory * squares_ + dot(change, change);
    ++evidence_;
    choose();
}

GyroFit GyroSync::judge(const Candidate& candidate, const GyroAxes& axes) const {
    const auto product = [&](size_t i) { return axes.sign[i] * candidate.products[i][axes.index[i]]; };
    const auto square = [&](size_t i) { return candidate.squares[axes.index[i]] + 1e-30; };
    // The focal length scales pitch and yaw, but not roll.
    const double across = product(0) + product(1);
    const double gain = across / (square(0) + square(1));
    const double explained = gain * std::abs(across) + product(2) * std::abs(product(2)) / square(2);
    return {candidate.offset, axes, gain, explained / squares_};
}

GyroFit GyroSync::best_of(const Candidate& candidate) const {
    if (axes_) return judge(candidate, *axes_);
    GyroFit best;
    GyroAxes axes;
    do {
        const auto strength = [&](size_t i) { return std::abs(candidate.products[i][axes.index[i]]); };
        for (size_t i = 0; i < 3; ++i) axes.sign[i] = candidate.products[i][axes.index[i]] < 0 ? -1 : 1;
        GyroFit fit = judge(candidate, axes);
        // An axis that has hardly moved says little of its sign, and a gyro's axes are usually right-handed.
        if (axes.is_mirrored()) {
            GyroAxes proper = axes;
            proper.sign[std::ranges::min({0, 1, 2}, {}, strength)] *= -1;
            fit.explained -= 0.02;
            fit = std::ranges::max(fit, judge(candidate, proper), {}, &GyroFit::explained);
        }
        if (fit.explained > best.explained) best = fit;
    } while (std::ranges::next_permutation(axes.index).found);
    return best;
}

void GyroSync::choose() {
    GyroFit best;
    size_t at = 0;
    for (size_t i = 0; i < candidates_.size(); ++i) {
        if (const GyroFit fit = best_of(candidates_[i]); fit.explained > best.explained) {
            best = fit;
            at = i;
        }
    }
    // The fewer the frames, the closer a match must be to stand out from thousands of wrong ones.
    if (evidence_ < 8 || best.gain <= 0 ||
        best.explained < std::max(1 - std::pow(1e-10, 1.0 / evidence_), 0.5))
        return;
    if (at > 0 && at + 1 < candidates_.size()) {
        const double before = judge(candidates_[at - 1], best.axes).explained;
        const double after = judge(candidates_[at + 1], best.axes).explained;
        const double bend = before + after - 2 * judge(candidates_[at], best.axes).explained;
        if (bend < 0) best.offset += spacing * std::clamp(0.5 * (before - after) / bend, -1.0, 1.0);
    }
    fit_ = best;
    // Once it is beyond doubt, only drift is left to follow.
    if (evidence_ >= 100 && best.explained > 0.8 && candidates_.size() * spacing > 1.1)
        std::erase_if(candidates_,
                      [&](const Candidate& other) { return std::abs(other.offset - best.offset) > 0.5; });
}

}  // namespace clumen::stabilize
