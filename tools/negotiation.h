#pragma once

#include "tools/inputs.h"

namespace clumen::cli {

/// Keeps a pipeline configured for the frames that come in and for what the output can hold.
class Negotiation {
public:
    Negotiation(Pipeline& pipeline, const io::Writer& writer, const FrameFormat& wanted,
                const Inputs& sources);

    const FrameFormat& output() const { return output_; }

    /// For each set of frames, before it is pushed.
    void follow(const FrameSet& frames);

private:
    FrameFormat chosen_for(const std::vector<FrameFormat>& inputs) const;
    /// Pixels and colours can be converted to those that the output began with. The size is the user's to
    /// choose.
    FrameFormat unchanged_for(const std::vector<FrameFormat>& inputs) const;
    void warn_of_bayer_order() const;

    Pipeline& pipeline_;
    const io::Writer& writer_;
    FrameFormat wanted_;
    const Inputs& sources_;
    std::vector<FrameFormat> inputs_;
    FrameFormat output_;
    int64_t frame_number_ = 0;
};

}  // namespace clumen::cli
