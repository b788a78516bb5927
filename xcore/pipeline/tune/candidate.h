#pragma once

#include <clumen/pipeline/pipeline.h>

namespace clumen {

/// A pipeline under one schedule, compiled, with its picture of the sample.
class Candidate {
public:
    Candidate(Pipeline pipeline, Schedule schedule, const std::vector<Frame>& sample,
              const FrameFormat& output);

    const Schedule& schedule() const noexcept { return schedule_; }

    /// Empty if the pictures agree as fused and unfused ones must, and otherwise how they do not.
    std::string difference_from(const Candidate& other) const;

    struct Race {
        double ms = 0;
        double rival_ms = 0;
        /// It won by a margin, and in so many rounds that it cannot be noise.
        bool won = false;
    };
    Race race(Candidate& rival, int rounds);

private:
    /// Runs the sample through as a short stream, and returns the kernels' time a frame.
    double run();

    Pipeline pipeline_;
    Schedule schedule_;
    std::vector<Frame> sample_;
    Frame picture_;
    size_t frames_ = 1;
};

}  // namespace clumen
