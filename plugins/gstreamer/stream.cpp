#include "plugins/gstreamer/stream.h"

#include <clumen/base/text.h>
#include <clumen/pipeline/regions.h>

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {
namespace {

void add_times(GstStructure* news, const GstSegment& segment, GstBuffer* buffer) {
    const GstClockTime pts = GST_BUFFER_PTS(buffer);
    const bool timed = segment.format == GST_FORMAT_TIME;
    gst_structure_set(
        news, "timestamp", GST_TYPE_CLOCK_TIME, pts, "running-time", GST_TYPE_CLOCK_TIME,
        timed ? gst_segment_to_running_time(&segment, GST_FORMAT_TIME, pts) : GST_CLOCK_TIME_NONE, nullptr);
}

std::optional<std::chrono::nanoseconds> time_of(GstClockTime time) {
    if (!GST_CLOCK_TIME_IS_VALID(time)) return std::nullopt;
    return std::chrono::nanoseconds(time);
}

/// The buffer's place in the recording, where there is one.
GstClockTime stream_time(const GstSegment& segment, GstBuffer* buffer) {
    if (segment.format != GST_FORMAT_TIME) return GST_CLOCK_TIME_NONE;
    return gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
}

bool has_live_source(GstPad* sink) {
    const Owned<GstQuery> query(gst_query_new_latency());
    gboolean live = FALSE;
    if (gst_pad_peer_query(sink, query.get())) gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
    return live;
}

/// Sticky events may have been dropped with the frames that they were waiting behind.
gboolean restore_sticky(GstPad* /*sink*/, GstEvent** event, gpointer source) {
    if (GST_EVENT_TYPE(*event) > GST_EVENT_SEGMENT && GST_EVENT_TYPE(*event) != GST_EVENT_EOS)
        gst_pad_store_sticky_event(GST_PAD(source), *event);
    return TRUE;
}

}  // namespace

Stream::Stream(GstPad* sink, GstPad* source, Handlers& handlers)
    : aggregator(source),
      element_(GST_PAD_PARENT(sink)),
      sink_(share(sink)),
      source_(source),
      handlers_(handlers),
      outlet_(source) {}

GstFlowReturn Stream::chain(Owned<GstBuffer> buffer) {
    if (!now_.input_caps || !now_.engine)
        return aggregator.is_interrupted() ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
    if (!gather(buffer.get()) || (options.get().qos && !qos.admit(element_, now_.segment, buffer.get()))) {
        now_.skipped = true;
        return std::exchange(now_.flow, GST_FLOW_OK);
    }
    handlers_.sync_values(stream_time(now_.segment, buffer.get()));
    if (!GST_CLOCK_TIME_IS_VALID(now_.frame_duration) && GST_BUFFER_DURATION_IS_VALID(buffer.get())) {
        now_.frame_duration = GST_BUFFER_DURATION(buffer.get());
        announce();
    }

    check_framing(buffer.get());
    const Window window(buffer.get(), now_.input.video);
    const Input input = input_for(window);
    do {
        if (gst_pad_check_reconfigure(source_) || !now_.pool || now_.engine->is_stale() ||
            now_.engine->recipe() != handlers_.recipe() || now_.engine->input() != input)
            negotiate(input);
        if (GST_PAD_IS_FLUSHING(source_)) return GST_FLOW_FLUSHING;
    } while (!submit(buffer.get(), window));
    buffer.reset();
    for (Sample& other : now_.others) other.buffer.reset();
    send_queued();
    return std::exchange(now_.flow, GST_FLOW_OK);
}

void Stream::check_framing(GstBuffer* buffer) {
    const VideoCaps& video = now_.input.video;
    const size_t size = gst_buffer_get_size(buffer);
    if (now_.segment.format != GST_FORMAT_BYTES || video.memory != MemoryKind::System ||
        gst_buffer_get_video_meta(buffer) || size == video.layout.bytes ||
        std::exchange(now_.misframed, true))
        return;
    post_warning(element_,
                 formatted("a buffer has {0} bytes, but a frame of {1} has {2}, in rows of {3}; check "
                           "the caps, and give filesrc blocksize={2}",
                           size, to_string(video.format), video.layout.bytes, video.layout.planes[0].pitch));
}

bool Stream::submit(GstBuffer* buffer, const Window& window) {
    auto parcel = std::make_unique<Parcel>();
    parcel->buffer = now_.pool ? now_.pool->acquire() : nullptr;
    if (const Ref<Device> device = status.get().device) device->throw_deferred();
    if (!parcel->buffer) {
        note(GST_FLOW_FLUSHING);
        return true;
    }
    now_.input.require_zero_copy = now_.output.require_zero_copy = options.get().require_zero_copy;
    LentFrame input = now_.input.input(buffer, window);
    if (!now_.live) now_.live = has_live_source(sink_.get());
    if (now_.live == true) input.frame.metadata[live_key] = {1};
    input.frame.metadata.insert(now_.light_levels.begin(), now_.light_levels.end());
    parcel->lent = now_.output.output(parcel->buffer.get());
    show(&Status::input, input.passage);
    show(&Status::output, parcel->lent.passage);
    GstBuffer* output = parcel->buffer.get();
    input.frame.timestamp = time_of(stream_time(now_.segment, buffer));
    input.frame.duration = time_of(GST_BUFFER_DURATION(buffer));
    std::vector<Frame> frames{std::move(input.frame)};
    lend_others(frames);
    if (!now_.engine->push(buffer, window, std::move(frames), std::move(parcel))) return false;
    if (std::exchange(now_.skipped, false)) GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAG_DISCONT);
    return true;
}

void Stream::send_queued() {
    while (auto parcel = now_.engine->take()) {
        if (!options.get().post_messages) parcel->news.reset();
        if (parcel->news) add_times(parcel->news.get(), now_.segment, parcel->buffer.get());
        note(outlet_.send(std::move(parcel)));
    }
}

void Stream::note(GstFlowReturn flow) {
    if (now_.flow == GST_FLOW_OK) now_.flow = flow;
}

void Stream::show(Passage Status::*side, const Passage& passage) {
    if (!status.set(side, passage)) return;
    const std::string name = side == &Status::input ? "input" : "output";
    GST_INFO_OBJECT(element_, "%s route: %s", name.c_str(), passage.reason.c_str());
    for (const char* property : {"-route", "-route-reason"})
        g_object_notify(G_OBJECT(element_), (name + property).c_str());
}

void Stream::drain() {
    if (now_.engine) {
        now_.engine->end_stream();
        send_queued();
    }
    catch_up();
}

void Stream::pass_on(Owned<GstEvent> event) {
    if (Parcel* held = now_.engine ? now_.engine->last_held() : nullptr)
        return held->events.push_back(std::move(event));
    auto parcel = std::make_unique<Parcel>();
    parcel->events.push_back(std::move(event));
    note(outlet_.send(std::move(parcel)));
}

void Stream::interrupt() {
    outlet_.start_flushing();
    aggregator.follow(Aggregator::Lead::Flushing);
}

void Stream::flush() {
    aggregator.follow(Aggregator::Lead::Flowing);
    outlet_.reset();
    if (now_.engine) now_.engine->flush();
    qos.reset();
    now_.segment = {};
    now_.flow = GST_FLOW_OK;
    now_.skipped = false;
}

bool Stream::event(Owned<GstEvent> event) {
    switch (GST_EVENT_TYPE(event.get())) {
        case GST_EVENT_FLUSH_START:
            interrupt();
            break;
        case GST_EVENT_FLUSH_STOP: {
            flush();
            const bool pushed = gst_pad_push_event(source_, event.release());
            gst_pad_sticky_events_foreach(first_pad().get(), restore_sticky, source_);
            return pushed;
        }
        case GST_EVENT_CAPS: {
            GstCaps* caps = nullptr;
            gst_event_parse_caps(event.get(), &caps);
            set_caps(caps);
            return true;
        }
        case GST_EVENT_STREAM_START:
        case GST_EVENT_SEGMENT:
            drain();
            now_.flow = GST_FLOW_OK;
            now_.live.reset();
            aggregator.resume();
            if (GST_EVENT_TYPE(event.get()) != GST_EVENT_SEGMENT) break;
            gst_event_copy_segment(event.get(), &now_.segment);
            // A flush may have cut short the wait for the other inputs.
            if (now_.input_caps && !now_.engine) follow_caps();
            if (now_.input_caps && !now_.engine) return false;
            break;
        case GST_EVENT_GAP:
            // A sink may be waiting for it to preroll, so it cannot stay behind frames that are held back.
            if (now_.engine && now_.engine->last_held()) drain();
            catch_up();
            break;
        case GST_EVENT_EOS:
        case GST_EVENT_SEGMENT_DONE:
        case GST_EVENT_STREAM_GROUP_DONE:
            drain();
            if (GST_EVENT_TYPE(event.get()) == GST_EVENT_EOS) aggregator.follow(Aggregator::Lead::Ended);
            // No buffer is left whose return value could tell upstream.
            if (now_.flow < GST_FLOW_EOS) GST_ELEMENT_FLOW_ERROR(element_, now_.flow);
            break;
        default:
            if (!GST_EVENT_IS_SERIALIZED(event.get())) break;
            pass_on(std::move(event));
            return true;
    }
    return gst_pad_push_event(source_, event.release());
}

void Stream::stop() {
    flush();
    now_.engine = nullptr;
    now_ = {};
    status.set(&Status::device, nullptr);
    status.set(&Status::latency, 0);
    status.set(&Status::inputs_kept, 0);
    aggregator.stop();
}

}  // namespace clumen::gst
