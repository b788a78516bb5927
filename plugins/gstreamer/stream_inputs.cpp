// The part of Stream that brings in the inputs after the first.
#include <algorithm>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/stream.h"

namespace clumen::gst {
namespace {

Source source_of(const Window& window, const VideoCaps& video) {
    return {window.format, {window.margin_x, window.margin_y, video.spelling.ignores_alpha}};
}

Window window_of(const Sample& sample) {
    return sample.buffer ? Window(sample.buffer.get(), sample.video) : Window(sample.video.format);
}

}  // namespace

Owned<GstPad> Stream::first_pad() const {
    const std::scoped_lock lock(sink_mutex_);
    return share(sink_.get());
}

void Stream::set_first_pad(GstPad* pad) {
    const std::scoped_lock lock(sink_mutex_);
    sink_ = share(pad);
}

Input Stream::input_for(const Window& window) const {
    Input input{source_of(window, now_.input.video)};
    for (const Sample& other : now_.others) input.push_back(source_of(window_of(other), other.video));
    return input;
}

std::optional<Input> Stream::await_input() {
    for (;;) {
        auto others = aggregator.await_caps();
        if (!others) return std::nullopt;
        // Those in use stay, as their frames may be older than their pads' caps.
        if (others->size() != now_.others.size()) now_.others = std::move(*others);
        Input input = input_for(Window(now_.input.video.format));
        if (now_.engine || !handlers_.parsed_recipe()->wants_more(input)) return input;
        if (!aggregator.await_pad(now_.others.size()))
            return aggregator.is_interrupted() ? std::nullopt : std::optional(input);
    }
}

GstClockTime Stream::patience() const {
    if (const GstClockTime chosen = options.get().patience; chosen != 0) return chosen;
    return GST_CLOCK_TIME_IS_VALID(now_.frame_duration) ? now_.frame_duration : GST_SECOND / 30;
}

bool Stream::gather(GstBuffer* buffer) {
    const auto span = Span::of(now_.segment, GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer));
    if (!span && aggregator.count() > 0) return false;
    auto others = aggregator.gather(span.value_or(Span{}).start, patience());
    if (!others) note(GST_FLOW_FLUSHING);
    if (!others || std::ranges::any_of(*others, [](const Sample& other) { return !other.buffer; }))
        return false;
    now_.others = std::move(*others);
    return true;
}

void Stream::lend_others(std::vector<Frame>& frames) const {
    for (const Sample& other : now_.others) {
        const Lender lender{now_.input.device, other.video, share(now_.input.display.get()),
                            now_.input.require_zero_copy};
        frames.push_back(lender.input(other.buffer.get(), window_of(other)).frame);
    }
}

Error Stream::naming_inputs(const Error& error, const Input& input) const {
    const std::vector<Owned<GstPad>> pads = aggregator.pads();
    if (pads.empty() || pads.size() + 1 != input.size()) return error;
    std::vector<std::string> each;
    each.reserve(input.size());
    for (size_t i = 0; i < input.size(); ++i)
        each.push_back(formatted("{} ({})", GST_PAD_NAME(i == 0 ? first_pad().get() : pads[i - 1].get()),
                                 to_string(input[i].format)));
    return {error.code(), formatted("{}; the inputs are {}", error.what(), join(each, ", "))};
}

bool Stream::propose_side_allocation(GstQuery* query) const {
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    const Status now = status.get();
    // `announce` has upstream ask again once there is a plan.
    const unsigned held = now.inputs_kept + SideInput::capacity + 1;
    return caps && failure_of([&] { gst::propose_allocation(query, now.device, held); }).empty();
}

}  // namespace clumen::gst
