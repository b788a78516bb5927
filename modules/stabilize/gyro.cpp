#include "modules/stabilize/gyro.h"

#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::stabilize {
namespace {

/// A turning camera moves the picture's edges further than its centre, so the whole moves as if the focal
/// length f were f + spread / f.
double focal_for(double pixels_per_radian, const Extent& extent) {
    const double spread = extent.radius() * extent.radius() / 6;
    const double half = pixels_per_radian / 2;
    return std::max(half + std::sqrt(std::max(half * half - spread, 0.0)), extent.radius() / 2);
}

}  // namespace

Gyro::Gyro(std::shared_ptr<const GyroSetup> setup, const Extent& extent)
    : setup_(std::move(setup)),
      extent_(extent),
      sync_(*setup_->log, setup_->offset + setup_->readout.value_or(0) / 2, setup_->reach, setup_->axes),
      optics_(setup_->optics.value_or(Optics(extent))) {
    const double first = setup_->frame_times.empty() ? 0 : setup_->frame_times.front();
    constexpr double slack = 2;
    if (first < setup_->log->start() - slack || first > setup_->log->end())
        base_ = setup_->log->start() - first;
    if (setup_->is_complete()) adopt({.offset = setup_->offset + readout() / 2, .axes = *setup_->axes});
}

double Gyro::time_of(double position) {
    const std::vector<double>& times = setup_->frame_times;
    const bool follows = position_ && position >= *position_;
    position_ = position;
    if (times.empty()) return position + base_;
    // After a seek the frame is found by its time, and otherwise frames are counted.
    const double half_frame = (times[1] - times[0]) / 2;
    index_ = follows ? index_ + 1
                     : std::ranges::lower_bound(times, times[0] + position - half_frame) - times.begin();
    if (index_ >= times.size())
        fail(ErrorCode::BadData, "stabilize: frame-times has only {} frames, and the video has more",
             times.size());
    return times[index_] + base_;
}

double Gyro::add(double position, const Measurement& seen) {
    const bool is_first = !position_;
    const double time = time_of(position);
    if (!is_first && time > time_) period_ = time - time_;
    if (is_first && fit_ && !covers(time))
        fail(
            ErrorCode::BadData,
            "stabilize: {} runs from {:.3f} to {:.3f} s, but the first frame is at {:.3f}; check gyro-offset",
            setup_->name, setup_->log->start(), setup_->log->end(), time + fit_->offset);
    if (!setup_->is_complete()) sync_.add(time, seen.motion);
    if (sync_.fit()) adopt(*sync_.fit());
    if (fit_ && seen.motion) learn_readout(time, seen);
    report(time);
    return time_ = time;
}

void Gyro::adopt(const GyroFit& fit) {
    fit_ = fit;
    // Degrees taken for radians would make the lens 57 times as wide as it is.
    const double least_focal = setup_->optics ? optics_.focal() / 8 : extent_.radius() / 4;
    unit_ = setup_->unit.value_or(fit.gain > 0 && fit.gain < least_focal ? lens::radians(1) : 1);
    if (!setup_->optics) optics_ = Optics(extent_, focal_for(fit.gain / unit_, extent_));
}

void Gyro::learn_readout(double time, const Measurement& seen) {
    if (period_ == 0 || !covers(time_) || !covers(time)) return;
    const auto velocity = [&](double at) {
        return motion(at - period_ / 4, at + period_ / 4) * (2 / period_);
    };
    const Motion change = velocity(time) - velocity(time_);
    const Vec2 pace = extent_.pace();
    const double x = change.by[Motion::X];
    const double y = change.by[Motion::Y];
    const Vec2 strain{x * pace.y + y * pace.x, y * pace.y - x * pace.x};
    strain_products_ += dot(strain, seen.strain);
    strain_squares_ += dot(strain, strain);
}

double Gyro::readout() const {
    // It stays near zero until there has been a change of speed of this many pictures a second.
    constexpr double doubt = 0.05;
    if (setup_->readout || setup_->reach == 0) return setup_->readout.value_or(0);
    return std::clamp(strain_products_ / (strain_squares_ + doubt * doubt), -period_, period_);
}

void Gyro::report(double time) {
    if (fit_ && !covers(time) && !std::exchange(warned_of_end_, true))
        log(LogLevel::Warning,
            formatted(
                "stabilize: {} does not reach the frame at {:.2f} s, so {}", setup_->name, *position_,
                setup_->is_complete() ? "what it lacks is not steadied" : "the picture is tracked there"));
    if (sync_.evidence() < 75 || std::exchange(reported_, true)) return;
    if (!fit_)
        return log(
            LogLevel::Warning,
            formatted("stabilize: {} does not match the picture at any offset within {} s of {}{}, so the "
                      "picture is tracked instead; check that it belongs to this video, or raise gyro-search",
                      setup_->name, setup_->reach, setup_->offset, setup_->axes ? " with these axes" : ""));
    const double focal = optics_.focal();
    log(LogLevel::Info,
        formatted("stabilize: {} explains {:.0f}% of the shake, with gyro-offset={:.4f} gyro-axes={} "
                  "gyro-units={:.6g} "
                  "fov={:.1f} readout={:.4f}",
                  setup_->name, 100 * fit_->explained, fit_->offset - readout() / 2, fit_->axes.text(), unit_,
                  2 * lens::degrees(std::atan(extent_.width / (2 * focal))), readout()));
}

bool Gyro::covers(double time) const {
    return time + fit_->offset >= setup_->log->start() && time + fit_->offset <= setup_->log->end();
}

Motion Gyro::motion(double from, double to) const {
    const Vec3 turn = setup_->log->angle(to + fit_->offset) - setup_->log->angle(from + fit_->offset);
    // Rays turn against the camera.
    return optics_.motion_of(fit_->axes(turn) * -unit_);
}

std::optional<Step> Gyro::step(double time_before, double time) const {
    if (!fit_ || !covers(time_before) || !covers(time)) return std::nullopt;
    Step step{.motion = motion(time_before, time), .starts_shot = time < time_before};
    for (size_t i = 0; i < Sweep::moments.size(); ++i)
        step.sweep.at[i] = motion(time, time + readout() * Sweep::moments[i]);
    return step;
}

void Gyro::describe(Metadata& metadata) const {
    if (!fit_) return;
    const Vec3 axes = fit_->axes({1, 2, 3});
    metadata["stabilize.gyro-offset"] = {fit_->offset - readout() / 2};
    metadata["stabilize.gyro-axes"] = {axes.x, axes.y, axes.z};
    metadata["stabilize.focal"] = {optics_.focal()};
    metadata["stabilize.readout"] = {readout()};
}

}  // namespace clumen::stabilize
