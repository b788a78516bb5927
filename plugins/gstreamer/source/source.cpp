// clumensrc as a GObject. LiveSource does the work.
#include "plugins/gstreamer/source/source.h"

#include <array>

#include <gst/base/gstpushsrc.h>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/source/live_source.h"
#include "plugins/gstreamer/source/modes.h"

namespace clumen::gst::source {
namespace {

enum Property { DeviceName = 1, SensorName, CameraOptions, Dropped };

constexpr const char* default_device = "/dev/video0";

struct State {
    std::mutex mutex;
    /// By `Property`.
    std::array<std::string, Dropped> texts{"", default_device};
    /// Null unless the element has started.
    std::shared_ptr<LiveSource> source;
    /// By the run that has ended.
    uint64_t dropped = 0;
};

struct Element {
    GstPushSrc parent;
    State* state;
};

GstPushSrcClass* parent_class = nullptr;

State& state_of(gpointer element) {
    return *static_cast<Element*>(element)->state;
}

std::shared_ptr<LiveSource> source_of(gpointer element) {
    const std::scoped_lock lock(state_of(element).mutex);
    return state_of(element).source;
}

void set_property(GObject* element, guint id, const GValue* value, GParamSpec* /*spec*/) {
    const std::scoped_lock lock(state_of(element).mutex);
    const char* text = g_value_get_string(value);
    state_of(element).texts[id] = text ? text : "";
}

void get_property(GObject* element, guint id, GValue* value, GParamSpec* /*spec*/) {
    State& state = state_of(element);
    const std::scoped_lock lock(state.mutex);
    if (id == Dropped)
        g_value_set_uint64(value, state.source ? state.source->dropped() : state.dropped);
    else
        g_value_set_string(value, state.texts[id].c_str());
}

gboolean start(GstBaseSrc* element) {
    return guarded(GST_ELEMENT(element), [&] {
        State& state = state_of(element);
        const std::scoped_lock lock(state.mutex);
        v4l2::Options options{.sensor = state.texts[SensorName]};
        for (const std::string& setting : split(state.texts[CameraOptions], ' '))
            if (!setting.empty()) options.set(setting);
        state.source = std::make_shared<LiveSource>(element, open_feed(state.texts[DeviceName], options));
    });
}

gboolean stop(GstBaseSrc* element) {
    State& state = state_of(element);
    const std::scoped_lock lock(state.mutex);
    if (state.source) state.dropped = state.source->dropped();
    state.source.reset();
    return TRUE;
}

GstCaps* get_caps(GstBaseSrc* element, GstCaps* filter) {
    const auto source = source_of(element);
    return source ? source->caps(filter).release() : parent_class->parent_class.get_caps(element, filter);
}

gboolean query(GstBaseSrc* element, GstQuery* question) {
    if (GST_QUERY_TYPE(question) != GST_QUERY_LATENCY)
        return parent_class->parent_class.query(element, question);
    const auto source = source_of(element);
    return source && source->answer_latency(question);
}

GstFlowReturn create(GstPushSrc* element, GstBuffer** buffer) {
    if (!guarded(GST_ELEMENT(element), [&] { *buffer = source_of(element)->create().release(); }))
        return GST_FLOW_ERROR;
    return *buffer ? GST_FLOW_OK : GST_FLOW_FLUSHING;
}

template <void (LiveSource::*Method)()>
gboolean tell(GstBaseSrc* element) {
    const auto source = source_of(element);
    return !source || guarded(GST_ELEMENT(element), [&] { (*source.*Method)(); });
}

GstStateChangeReturn change_state(GstElement* element, GstStateChange change) {
    if (change == GST_STATE_CHANGE_PAUSED_TO_PLAYING) tell<&LiveSource::resume>(GST_BASE_SRC(element));
    return GST_ELEMENT_CLASS(parent_class)->change_state(element, change);
}

void install_properties(GObjectClass* type) {
    type->set_property = set_property;
    type->get_property = get_property;
    const auto add_text = [&](Property id, const char* name, const char* help, const char* initial) {
        const auto flags = static_cast<GParamFlags>(G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY);
        g_object_class_install_property(type, id, g_param_spec_string(name, name, help, initial, flags));
    };
    add_text(DeviceName, "device", "A /dev/videoN, or sim: for the simulated sensor", default_device);
    add_text(SensorName, "sensor",
             "The sensor's sub-device, part of its name, or none; by default, the media graph's", "");
    add_text(CameraOptions, "camera-options",
             "KEY=VALUE pairs with spaces between, such as gain-law=linear:16 memory=dmabuf", "");
    g_object_class_install_property(
        type, Dropped,
        g_param_spec_uint64("dropped", "dropped", "Frames that were lost, damaged or not taken in time", 0,
                            G_MAXUINT64, 0, G_PARAM_READABLE));
}

void init_class(gpointer type, gpointer /*data*/) {
    parent_class = static_cast<GstPushSrcClass*>(g_type_class_peek_parent(type));
    install_properties(G_OBJECT_CLASS(type));
    G_OBJECT_CLASS(type)->finalize = [](GObject* element) {
        delete &state_of(element);
        G_OBJECT_CLASS(parent_class)->finalize(element);
    };

    GstElementClass* element_type = GST_ELEMENT_CLASS(type);
    element_type->change_state = change_state;
    gst_element_class_set_static_metadata(
        element_type, "clumen camera", "Source/Video/Hardware",
        "Captures from a V4L2 camera, whose exposure, gain and focus clumenisp can then steer",
        "The clumen authors");
    gst_element_class_add_pad_template(
        element_type, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, source_template_caps().get()));

    GstBaseSrcClass* source_type = GST_BASE_SRC_CLASS(type);
    source_type->start = start;
    source_type->stop = stop;
    source_type->get_caps = get_caps;
    source_type->negotiate = tell<&LiveSource::negotiate>;
    source_type->query = query;
    source_type->unlock = tell<&LiveSource::end_waits>;
    source_type->unlock_stop = tell<&LiveSource::allow_waits>;
    source_type->decide_allocation = [](GstBaseSrc* element, GstQuery* answer) -> gboolean {
        source_of(element)->read_allocation(answer);
        // The buffers are the driver's, so the base class must not start a pool.
        while (gst_query_get_n_allocation_pools(answer) > 0) gst_query_remove_nth_allocation_pool(answer, 0);
        return TRUE;
    };
    GST_PUSH_SRC_CLASS(type)->create = create;
}

void init_element(GTypeInstance* element, gpointer /*type*/) {
    reinterpret_cast<Element*>(element)->state = new State;
    gst_base_src_set_live(GST_BASE_SRC(element), TRUE);
    gst_base_src_set_format(GST_BASE_SRC(element), GST_FORMAT_TIME);
}

}  // namespace

void register_element(GstPlugin* plugin) {
    const GType type =
        g_type_register_static_simple(GST_TYPE_PUSH_SRC, "GstClumenSrc", sizeof(GstPushSrcClass), init_class,
                                      sizeof(Element), init_element, {});
    gst_element_register(plugin, "clumensrc", GST_RANK_NONE, type);
}

}  // namespace clumen::gst::source
