#pragma once

#include "tools/commands.h"
#include "tools/observer.h"

namespace clumen::cli {

/// A frame from each input.
using FrameSet = std::vector<Frame>;

std::vector<FrameFormat> formats_of(const FrameSet& frames);

/// The user's inputs, read in step. Opening them needs no device, so their faults are reported at once.
class Inputs {
public:
    /// Checks the pipeline's description before it touches a file.
    explicit Inputs(const JobOptions& options);

    /// That of the first input, which times the output, with every file that the job reads: no output may
    /// replace one.
    const io::StreamInfo& info() const { return info_; }
    /// Of the first frames.
    std::vector<FrameFormat> formats() const;

    void use_device(const Ref<CLContext>& context);
    /// Ends with the shortest input.
    std::optional<FrameSet> read();
    bool reached_end() const { return clips_.front().reached_end(); }

private:
    std::vector<io::Clip> clips_;
    io::StreamInfo info_;
};

/// The pipeline that the user asked for, on their device, not yet configured.
struct Job {
    Job(const JobOptions& options, Inputs& inputs);

    std::string description;
    Observer observer;
    Ref<CLContext> context;
    Pipeline pipeline;
};

}  // namespace clumen::cli
