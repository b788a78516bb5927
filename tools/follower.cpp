#include "tools/follower.h"

namespace clumen::cli {

std::optional<Frame> Follower::at(io::Time time) {
    // Matroska rounds times to milliseconds.
    constexpr io::Time rounding = std::chrono::milliseconds(2);
    if (!by_time_ && !clip_.is_still()) return clip_.read();
    if (!current_) {
        current_ = clip_.read();
        if (current_) origin_ = current_->timestamp.value_or(io::Time{});
    }
    while (current_ && !clip_.is_still() && start_of(*current_) + rounding < time) {
        const io::Time start = start_of(*current_);
        if (!next_) next_ = clip_.read();
        if (!next_ && start + current_->duration.value_or(io::Time{}) < time + rounding) return std::nullopt;
        if (!next_ || start_of(*next_) - time >= time - start) break;
        current_ = std::exchange(next_, std::nullopt);
    }
    return current_;
}

}  // namespace clumen::cli
