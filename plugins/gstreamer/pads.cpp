#include "plugins/gstreamer/pads.h"

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/caps_query.h"
#include "plugins/gstreamer/element.h"

namespace clumen::gst {
namespace {

Stream& stream_of(GstPad* pad) {
    return *static_cast<Stream*>(gst_pad_get_element_private(pad));
}

void answer_caps(GstPad* pad, GstElement* element, GstQuery* query) {
    const Owned<GstPad> other(gst_element_get_static_pad(element, GST_PAD_IS_SINK(pad) ? "src" : "sink"));
    const Owned<GstCaps> other_side(gst_pad_peer_query_caps(other.get(), nullptr));
    const Ref<Recipe> recipe = handlers_of(element).recipe();
    Owned<GstCaps> caps =
        possible_caps(GST_PAD_DIRECTION(pad), other_side.get(), recipe ? recipe->habits() : Habits{});
    GstCaps* filter = nullptr;
    gst_query_parse_caps(query, &filter);
    // In our order, since it says what needs no conversion.
    if (filter) caps.reset(gst_caps_intersect_full(caps.get(), filter, GST_CAPS_INTERSECT_FIRST));
    gst_query_set_caps_result(query, caps.get());
}

void add_latency(GstQuery* query, GstClockTime ours) {
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    gst_query_set_latency(query, live, least + ours, GST_CLOCK_TIME_IS_VALID(most) ? most + ours : most);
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
    if (!gst_pad_query_default(pad, GST_OBJECT(element), query)) return type == GST_QUERY_DRAIN;
    if (type == GST_QUERY_LATENCY) add_latency(query, stream.status.get().latency);
    return true;
}

gboolean on_query(GstPad* pad, GstObject* parent, GstQuery* query) {
    bool answered = false;
    guarded(GST_ELEMENT(parent), [&] { answered = answer(pad, GST_ELEMENT(parent), query); });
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
    if (GST_EVENT_TYPE(event) == GST_EVENT_QOS) stream_of(pad).qos.note(event);
    return gst_pad_event_default(pad, parent, event);
}

gboolean on_source_activation(GstPad* pad, GstObject* /*parent*/, GstPadMode mode, gboolean active) {
    // Shutting the pad down takes its stream lock, which the outlet's thread holds while it waits.
    if (!active) stream_of(pad).interrupt();
    return mode == GST_PAD_MODE_PUSH;
}

}  // namespace

void connect_pads(GstPad* sink, GstPad* source, Stream& stream) {
    for (GstPad* pad : {sink, source}) {
        gst_pad_set_element_private(pad, &stream);
        gst_pad_set_query_function(pad, on_query);
    }
    gst_pad_set_chain_function(sink, on_buffer);
    gst_pad_set_event_function(sink, on_sink_event);
    gst_pad_set_event_function(source, on_source_event);
    gst_pad_set_activatemode_function(source, on_source_activation);
    // Caps that fit the template but not the chain then get an error that says why.
    GST_PAD_SET_ACCEPT_TEMPLATE(sink);
    GST_PAD_SET_ACCEPT_INTERSECT(sink);
}

}  // namespace clumen::gst
