#pragma once

#include <functional>
#include <stop_token>

#include "tools/inputs.h"

namespace clumen::cli {

/// The three parts of a run. `read` and `write` each get a thread, so that all overlap with the device.
struct Stream {
    std::function<std::optional<FrameSet>()> read;
    /// Called on the caller's thread before each frame is pushed.
    std::function<void(const FrameSet&)> prepare;
    std::function<void(const Frame&)> write;
    /// Requested on failure, to end a `read` that is waiting for input.
    std::stop_source stop;
    /// `read` gets no thread, and is called just before each push; see `StreamInfo::in_step`.
    bool reads_in_step = false;

    /// Returns once every frame has been read, processed and written, or throws the first part's failure.
    /// The frames in memory are bounded, whichever part is slowest.
    void run(Pipeline& pipeline, int frames_in_flight) const;
};

}  // namespace clumen::cli
