#include "plugins/gstreamer/source/live_source.h"

#include <clumen/base/text.h>

#include "plugins/gstreamer/meta.h"
#include "plugins/gstreamer/source/modes.h"

namespace clumen::gst {

LiveSource::LiveSource(GstBaseSrc* element, std::unique_ptr<Feed> feed)
    : element_(element), feed_(std::move(feed)), offered_(offered_caps(*feed_)) {}

Owned<GstCaps> LiveSource::caps(GstCaps* filter) const {
    return Owned<GstCaps>(filter ? gst_caps_intersect_full(filter, offered_.get(), GST_CAPS_INTERSECT_FIRST)
                                 : gst_caps_ref(offered_.get()));
}

bool LiveSource::answer_latency(GstQuery* query) const {
    if (depth_ == 0) return false;
    // A frame is stamped as it starts, and arrives once it has been read out.
    const GstClockTime period = GST_CLOCK_TIME_IS_VALID(period_.load()) ? period_.load() : GST_SECOND / 30;
    gst_query_set_latency(query, TRUE, period, period * depth_);
    return true;
}

void LiveSource::end_waits() {
    const std::scoped_lock lock(mutex_);
    stop_.request_stop();
}

void LiveSource::allow_waits() {
    const std::scoped_lock lock(mutex_);
    stop_ = {};
}

void LiveSource::negotiate() {
    GstPad* pad = GST_BASE_SRC_PAD(element_);
    const Owned<GstCaps> wanted(gst_pad_peer_query_caps(pad, nullptr));
    // Changing mode restarts the camera, so one that still suits is kept.
    const Owned<GstCaps> current(gst_pad_get_current_caps(pad));
    if (current && negotiated_ && gst_caps_can_intersect(current.get(), wanted.get())) return;

    const Owned<GstCaps> allowed(
        gst_caps_intersect_full(offered_.get(), wanted.get(), GST_CAPS_INTERSECT_FIRST));
    if (gst_caps_is_empty(allowed.get()))
        fail(ErrorCode::Unsupported, "the next element takes none of the camera's modes, which are {}",
             join(describe(feed_->modes()), "; "));
    const v4l2::ModeRequest request = request_within(allowed.get(), *feed_);
    negotiated_ = false;
    anchors_.clear();
    const Feed::Setup setup = feed_->configure(request);
    const Owned<GstCaps> caps = caps_of(setup, request);
    video_ = setup.format.pixels ? std::optional(VideoCaps(caps.get())) : std::nullopt;
    period_ = setup.rate ? gst_util_uint64_scale_int(GST_SECOND, setup.rate->den, setup.rate->num)
                         : GST_CLOCK_TIME_NONE;
    depth_ = setup.depth;
    if (!gst_caps_can_intersect(caps.get(), wanted.get()) || !gst_base_src_set_caps(element_, caps.get()))
        fail(ErrorCode::Unsupported, "the next element refuses what the camera gives: {}",
             take_text(gst_caps_to_string(caps.get())));
    negotiated_ = true;
    gst_element_post_message(GST_ELEMENT(element_), gst_message_new_latency(GST_OBJECT(element_)));
}

void LiveSource::read_allocation(GstQuery* query) {
    peer_reads_meta_ = gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
}

Owned<GstBuffer> LiveSource::create() {
    const bool resumed = resumed_.exchange(false);
    if (resumed) {
        anchors_.clear();
        feed_->rest();
    }
    std::unique_lock lock(mutex_);
    const std::stop_token stop = stop_.get_token();
    lock.unlock();
    const auto shot = feed_->next(stop);
    if (!shot) return nullptr;

    Frame frame = video_ ? feed_->view(*shot) : Frame();
    Owned<GstBuffer> buffer =
        video_ ? wrap_picture(*shot, frame, *video_, peer_reads_meta_) : wrap_shot(*shot);
    anchors_.attach(buffer.get());
    ++given_;
    drops_ += shot->drops;
    frame.metadata.merge(metadata_of(*shot, drops_));
    frame.capture = shot->capture;
    write_meta(buffer.get(), frame);
    stamp(buffer.get(), *shot);
    if (shot->drops.total() > 0) report_drops(buffer.get());
    if (resumed || shot->drops.total() > 0) GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
    return buffer;
}

void LiveSource::stamp(GstBuffer* buffer, const v4l2::Shot& shot) {
    GST_BUFFER_OFFSET(buffer) = given_ - 1 + drops_.total();
    GST_BUFFER_OFFSET_END(buffer) = GST_BUFFER_OFFSET(buffer) + 1;
    GST_BUFFER_DURATION(buffer) = period_;
    // The pipeline's clock need not be the driver's, but a frame's age is the same on both.
    const auto monotonic = [] { return std::chrono::steady_clock::now().time_since_epoch(); };
    GstClockTime now = 0;
    std::chrono::nanoseconds before{};
    // The two clocks are read again if the thread was put aside between them.
    for (int tries = 0; tries == 0 || (tries < 4 && monotonic() - before > std::chrono::microseconds(50));
         ++tries) {
        before = monotonic();
        now = gst_element_get_current_running_time(GST_ELEMENT(element_));
    }
    if (!GST_CLOCK_TIME_IS_VALID(now)) return;
    const int64_t taken = static_cast<int64_t>(now) - (before - shot.time).count();
    GST_BUFFER_PTS(buffer) = std::max(taken, static_cast<int64_t>(earliest_));
    earliest_ = GST_BUFFER_PTS(buffer) + 1;
}

void LiveSource::report_drops(GstBuffer* buffer) {
    dropped_ = drops_.total();
    const GstClockTime time = GST_BUFFER_PTS(buffer);
    GstMessage* message = gst_message_new_qos(GST_OBJECT(element_), TRUE, time, time, time, period_);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, given_, dropped_);
    gst_element_post_message(GST_ELEMENT(element_), message);
}

}  // namespace clumen::gst
