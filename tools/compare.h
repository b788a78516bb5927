#pragma once

#include <deque>

#include "tools/job.h"

namespace clumen::cli {

/// `--compare`: puts each result to the right of the input that it was made from. The left side has pipelines
/// of its own, so the right is exactly what a plain run writes.
///
/// `push` belongs to the thread that pushes, and `join` to the one that writes.
class Comparison {
public:
    /// `resizable` says whether the joined picture may change its size in mid-stream.
    Comparison(const JobOptions& options, const Job& job, bool resizable);

    /// For each set of frames that the job is about to make a frame of the format `after` from.
    void push(FrameSet frames, const FrameFormat& after);
    /// Takes the job's next result, and gives the pictures that are now complete.
    std::vector<Frame> join(const Frame& after);
    /// Gives the rest, once the job has ended.
    std::vector<Frame> finish();

    /// Of the latest joined picture.
    const FrameFormat& output() const { return pool_->format(); }

private:
    /// A part of the left side: all of it, or one of several inputs, which lie above one another.
    struct Panel {
        Pipeline pipeline;
        /// The inputs that it takes.
        size_t first;
        size_t count;
        std::optional<Frame> next;
    };

    void configure(const std::vector<FrameFormat>& inputs, const FrameFormat& after);
    std::vector<Frame> join_waiting();
    Frame join_next();

    Ref<CLContext> context_;
    bool resizable_;
    std::vector<Panel> panels_;

    std::vector<FrameFormat> inputs_;
    FrameFormat after_;
    int left_width_ = 0;

    /// Results whose left side a handler is still holding back.
    std::deque<Frame> waiting_;
    Ref<FramePool> pool_;
};

}  // namespace clumen::cli
