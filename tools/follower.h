#pragma once

#include "modules/io/clip.h"

namespace clumen::cli {

/// An input that is read to keep up with the one that times the output.
class Follower {
public:
    /// Without `by_time`, it gives a frame for each of the leader's. A still always gives its one.
    Follower(io::Clip& clip, bool by_time) : clip_(clip), by_time_(by_time) {}

    /// The frame that starts nearest to `time`, each counted from its input's first. Nothing past the end.
    std::optional<Frame> at(io::Time time);

private:
    io::Time start_of(const Frame& frame) const { return frame.timestamp.value_or(origin_) - origin_; }

    io::Clip& clip_;
    bool by_time_;
    io::Time origin_{};
    std::optional<Frame> current_;
    std::optional<Frame> next_;
};

}  // namespace clumen::cli
