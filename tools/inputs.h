#pragma once

#include <deque>

#include "tools/commands.h"
#include "tools/follower.h"

namespace clumen::cli {

/// A frame from each input.
using FrameSet = std::vector<Frame>;

std::vector<FrameFormat> formats_of(const FrameSet& frames);

/// The user's inputs, read in step with their leader, the first that is not a still. Opening them needs no
/// device, so their faults are reported at once.
class Inputs {
public:
    /// Checks the pipeline's description before it touches a file.
    explicit Inputs(const JobOptions& options);

    /// That of the leader, which times the output, with the first input's format and every file that the job
    /// reads: no output may replace one.
    const io::StreamInfo& info() const { return info_; }
    /// Of the first frames.
    std::vector<FrameFormat> formats() const;

    /// How many of the leader's frames all inputs have before their `--start`. Zero for a loop or a camera.
    int64_t frames_before() const;
    /// As `io::Clip::widen`, in the leader's frames. Only the first frame of a set is marked.
    void widen(int64_t before, int64_t after);

    void use_device(const Ref<CLContext>& context);
    /// Ends with the shortest input that is not a still.
    std::optional<FrameSet> read();
    bool reached_end() const { return clips_[leader_].reached_end(); }

    /// Runs `work`. With several inputs, what it throws gains their names and `formats`, or else their first.
    void naming(const std::function<void()>& work, std::vector<FrameFormat> formats = {}) const;

private:
    /// How many frames an input gives for each of the leader's.
    double pace_of(size_t input) const;
    void choose_leader(const std::vector<InputChoice>& choices);

    std::vector<std::string> names_;
    std::deque<io::Clip> clips_;
    size_t leader_ = 0;
    /// By input.
    std::map<size_t, Follower> followers_;
    std::optional<io::Time> origin_;
    bool has_margins_ = false;
    int64_t frames_read_ = 0;
    std::stop_token stop_;
    io::StreamInfo info_;
};

}  // namespace clumen::cli
