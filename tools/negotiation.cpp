#include "tools/negotiation.h"

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::cli {

Negotiation::Negotiation(Pipeline& pipeline, const io::Writer& writer, const FrameFormat& wanted,
                         const Inputs& sources)
    : pipeline_(pipeline), writer_(writer), wanted_(wanted), sources_(sources), inputs_(sources.formats()) {
    sources_.naming([&] { output_ = pipeline_.configure(inputs_, chosen_for(inputs_)); });
    warn_of_bayer_order();
}

void Negotiation::follow(const FrameSet& frames) {
    std::vector<FrameFormat> inputs = formats_of(frames);
    if (inputs != inputs_) {
        const auto configure = [&] {
            output_ = pipeline_.configure(
                inputs, writer_.takes_changes() ? chosen_for(inputs) : unchanged_for(inputs));
        };
        sources_.naming(configure, inputs);
        inputs_ = std::move(inputs);
    }
    ++frame_number_;
}

FrameFormat Negotiation::chosen_for(const std::vector<FrameFormat>& inputs) const {
    return writer_.choose(pipeline_.explain(inputs).output, wanted_);
}

FrameFormat Negotiation::unchanged_for(const std::vector<FrameFormat>& inputs) const {
    const FrameFormat same_pixels{output_.pixels, 0, 0, output_.color};
    const FrameFormat next = pipeline_.explain(inputs, same_pixels).output;
    if (next.width != output_.width || next.height != output_.height)
        fail(ErrorCode::Unsupported,
             "at frame {0} the picture changes from {1}x{2} to {3}x{4}, which the output cannot follow; "
             "end the pipeline with 'scale width={1} height={2}', or write numbered pictures",
             frame_number_, output_.width, output_.height, next.width, next.height);
    return same_pixels;
}

void Negotiation::warn_of_bayer_order() const {
    const PixelFormat from = inputs_.front().pixels;
    const PixelFormat to = output_.pixels;
    const bool stays_bayer = from.model() == ColorModel::Mosaic && to.model() == ColorModel::Mosaic;
    if (stays_bayer && from.bayer_order() != to.bayer_order() && !wanted_.pixels)
        log(LogLevel::Warning,
            formatted("the Bayer order has changed: the output is {}", to_string(output_)));
}

}  // namespace clumen::cli
