#include "modules/stabilize/stabilizer.h"

namespace clumen::stabilize {

Stabilizer::Stabilizer(const Extent& extent, std::shared_ptr<const GyroSetup> gyro, double readout)
    : flat_(extent), fit_(extent), readout_(readout) {
    if (gyro) gyro_.emplace(std::move(gyro), extent);
}

void Stabilizer::add(double position, const Tracks& tracks) {
    /// A flash is ridden out. After a longer blank, the scene may be another.
    constexpr int longest_flash = 3;
    const Measurement seen = time_ ? fit_.next(tracks) : Measurement{};
    const double time = gyro_ ? gyro_->add(position, seen) : position;
    lost_ = seen.motion ? 0 : lost_ + 1;
    // A flash may be all noise, and look like a cut until the frame after it matches nothing either.
    if (lost_ == 2 && !waiting_.empty()) waiting_.back().step.starts_shot = false;
    const bool starts_shot = (seen.cut && lost_ == 1) || lost_ > longest_flash;
    waiting_.push_back({{.motion = seen.motion, .starts_shot = starts_shot}, time_.value_or(time), time});
    time_ = time;
}

Sweep Stabilizer::tracked_sweep(size_t index) const {
    // Taken to be steady, at the mean speed into the frame and out of it.
    Motion moved;
    double seconds = 0;
    for (size_t n = index; n < std::min(index + 2, waiting_.size()); ++n) {
        if (!waiting_[n].step.motion) continue;
        moved = moved + *waiting_[n].step.motion;
        seconds += waiting_[n].time - waiting_[n].time_before;
    }
    Sweep sweep;
    for (size_t i = 0; seconds > 0 && i < sweep.at.size(); ++i)
        sweep.at[i] = moved * (readout_ * Sweep::moments[i] / seconds);
    return sweep;
}

View Stabilizer::next(const Style& style, Metadata& metadata) {
    std::vector<Step> ahead;
    for (const Seen& seen : waiting_) {
        // Asked anew each time, since what is known of the gyro gets better.
        const std::optional<Step> logged = gyro_ ? gyro_->step(seen.time_before, seen.time) : std::nullopt;
        ahead.push_back(
            logged.value_or(Step{seen.step.motion, tracked_sweep(ahead.size()), seen.step.starts_shot}));
    }
    waiting_.pop_front();
    const View view = path_.next(optics(), ahead, style);

    const auto in_users_units = [&](const Motion& motion) {
        const double radius = flat_.extent().radius();
        return std::vector{motion.by[Motion::X], motion.by[Motion::Y],
                           lens::degrees(motion.by[Motion::Roll] / radius),
                           std::exp(motion.by[Motion::Scale] / radius)};
    };
    // An earlier `stabilize` may have left one.
    metadata.erase("stabilize.motion");
    if (ahead[0].motion) metadata["stabilize.motion"] = in_users_units(*ahead[0].motion);
    metadata["stabilize.correction"] = in_users_units(view.correction);
    metadata["stabilize.crop"] = {view.crop};
    if (gyro_) gyro_->describe(metadata);
    return view;
}

}  // namespace clumen::stabilize
