#include "plugins/gstreamer/pads.h"

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/caps_query.h"

namespace clumen::gst {
namespace {

Stream& stream_of(GstPad* pad) {
    return *static_cast<Stream*>(gst_pad_get_element_private(pad));
}

void give_caps(GstQuery* query, Owned<GstCaps> caps) {
    GstCaps* filter = nullptr;
    gst_query_parse_caps(query, &filter);
    // In our order, since it says what needs no conversion.
    if (filter) caps.reset(gst_caps_intersect_full(caps.get(), filter, GST_CAPS_INTERSECT_FIRST));
    gst_query_set_caps_result(query, caps.get());
}

void answer_caps(GstPad* pad, GstElement* element, GstQuery* query) {
    const Owned<GstPad> other = GST_PAD_IS_SINK(pad)
                                    ? Owned<GstPad>(gst_element_get_static_pad(element, "src"))
                                    : stream_of(pad).first_pad();
    const Owned<GstCaps> other_side(gst_pad_peer_query_caps(other.get(), nullptr));
    const Ref<Recipe> recipe = stream_of(pad).recipe();
    give_caps(query,
              possible_caps(GST_PAD_DIRECTION(pad), other_side.get(), recipe ? recipe->habits() : Habits{}));
}

void add_latency(GstQuery* query, GstClockTime ours) {
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    gst_query_set_latency(query, live, least + ours, GST_CLOCK_TIME_IS_VALID(most) ? most + ours : most);
}

bool is_about_time(GstQueryType type) {
    return type == GST_QUERY_POSITION || type == GST_QUERY_DURATION || type == GST_QUERY_SEEKING ||
           type == GST_QUERY_SEGMENT;
}

bool answer(GstPad* pad, GstElement* element, GstQuery* query) {
    Stream& stream = stream_of(pad);
    const GstQueryType type = GST_QUERY_TYPE(query);
    if (type == GST_QUERY_CAPS) {
        answer_caps(pad, element, query);
        return true;
    }
    if (type == GST_QUERY_CONTEXT && answer_context_query(query, stream.status.get().device)) return true;
    if (GST_PAD_IS_SINK(pad) && GST_QUERY_IS_SERIALIZED(query)) {
        if (type == GST_QUERY_ALLOCATION) return stream.propose_allocation(query);
        if (type == GST_QUERY_DRAIN) stream.drain();
        stream.catch_up();
    }
    if (type == GST_QUERY_LATENCY) stream.aggregator.forget_latency();
    if (GST_PAD_IS_SRC(pad) && is_about_time(type))
        return gst_pad_peer_query(stream.first_pad().get(), query);
    if (!gst_pad_query_default(pad, GST_OBJECT(element), query)) return type == GST_QUERY_DRAIN;
    if (type == GST_QUERY_LATENCY) add_latency(query, stream.status.get().latency);
    return true;
}

/// The output has nothing of a side input's but its pixels, so it may have any caps.
bool answer_side(GstPad* pad, GstElement* element, GstQuery* query) {
    Stream& stream = stream_of(pad);
    const GstQueryType type = GST_QUERY_TYPE(query);
    if (type == GST_QUERY_ALLOCATION) return stream.propose_side_allocation(query);
    if (type == GST_QUERY_DRAIN) stream.aggregator.return_buffers(pad);
    if (GST_QUERY_IS_SERIALIZED(query)) return type == GST_QUERY_DRAIN;
    if (type == GST_QUERY_CONTEXT && answer_context_query(query, stream.status.get().device)) return true;
    if (type != GST_QUERY_CAPS) return gst_pad_query_default(pad, GST_OBJECT(element), query);
    give_caps(query, Owned<GstCaps>(gst_pad_get_pad_template_caps(pad)));
    return true;
}

template <auto Answer>
gboolean on_query(GstPad* pad, GstObject* parent, GstQuery* query) {
    bool answered = false;
    guarded(GST_ELEMENT(parent), [&] { answered = Answer(pad, GST_ELEMENT(parent), query); });
    return answered;
}

GstFlowReturn on_buffer(GstPad* pad, GstObject* parent, GstBuffer* buffer) {
    GstFlowReturn flow = GST_FLOW_ERROR;
    guarded(GST_ELEMENT(parent), [&] { flow = stream_of(pad).chain(Owned<GstBuffer>(buffer)); });
    return flow;
}

gboolean on_sink_event(GstPad* pad, GstObject* parent, GstEvent* event) {
    bool handled = false;
    guarded(GST_ELEMENT(parent), [&] { handled = stream_of(pad).event(Owned<GstEvent>(event)); });
    return handled;
}

gboolean on_source_event(GstPad* pad, GstObject* parent, GstEvent* event) {
    Stream& stream = stream_of(pad);
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK)
        return stream.aggregator.seek(stream.first_pad().get(), Owned<GstEvent>(event));
    if (GST_EVENT_TYPE(event) == GST_EVENT_QOS) stream.qos.note(event);
    return gst_pad_event_default(pad, parent, event);
}

gboolean on_source_activation(GstPad* pad, GstObject* /*parent*/, GstPadMode mode, gboolean active) {
    // Shutting the pad down takes its stream lock, which the outlet's thread holds while it waits.
    if (!active) stream_of(pad).interrupt();
    return mode == GST_PAD_MODE_PUSH;
}

GstFlowReturn on_side_buffer(GstPad* pad, GstObject* parent, GstBuffer* buffer) {
    GstFlowReturn flow = GST_FLOW_ERROR;
    guarded(GST_ELEMENT(parent),
            [&] { flow = stream_of(pad).aggregator.chain(pad, Owned<GstBuffer>(buffer)); });
    return flow;
}

gboolean on_side_event(GstPad* pad, GstObject* parent, GstEvent* event) {
    return guarded(GST_ELEMENT(parent),
                   [&] { stream_of(pad).aggregator.event(pad, Owned<GstEvent>(event).get()); });
}

/// Shutting a sink pad down takes its stream lock, which a thread holds while it waits for the other inputs.
gboolean on_side_activation(GstPad* pad, GstObject* /*parent*/, GstPadMode mode, gboolean active) {
    stream_of(pad).aggregator.set_flushing(pad, !active);
    return mode == GST_PAD_MODE_PUSH;
}

gboolean on_first_activation(GstPad* pad, GstObject* /*parent*/, GstPadMode mode, gboolean active) {
    stream_of(pad).aggregator.follow(active ? Aggregator::Lead::Flowing : Aggregator::Lead::Flushing);
    return mode == GST_PAD_MODE_PUSH;
}

void connect(GstPad* pad, Stream& stream, GstPadQueryFunction query, GstPadEventFunction event,
             GstPadActivateModeFunction activation, GstPadChainFunction chain = nullptr) {
    gst_pad_set_element_private(pad, &stream);
    gst_pad_set_query_function(pad, query);
    gst_pad_set_event_function(pad, event);
    gst_pad_set_activatemode_function(pad, activation);
    if (!chain) return;
    gst_pad_set_chain_function(pad, chain);
    // Caps that fit the template but not the chain then get an error that says why.
    GST_PAD_SET_ACCEPT_TEMPLATE(pad);
    GST_PAD_SET_ACCEPT_INTERSECT(pad);
}

}  // namespace

void connect_source_pad(GstPad* pad, Stream& stream) {
    connect(pad, stream, on_query<answer>, on_source_event, on_source_activation);
}

void connect_first_pad(GstPad* pad, Stream& stream) {
    connect(pad, stream, on_query<answer>, on_sink_event, on_first_activation, on_buffer);
}

void connect_side_pad(GstPad* pad, Stream& stream) {
    connect(pad, stream, on_query<answer_side>, on_side_event, on_side_activation, on_side_buffer);
}

}  // namespace clumen::gst
