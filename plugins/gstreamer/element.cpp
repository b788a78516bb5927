#include "plugins/gstreamer/element.h"

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/caps_query.h"
#include "plugins/gstreamer/pads.h"
#include "plugins/gstreamer/request_pads.h"

namespace clumen::gst {
namespace {

struct GstClumenBaseElement {
    GstElement base;
    Handlers* handlers;
    Stream* stream;
};
using GstClumenBaseElementClass = GstElementClass;

void init_child_proxy(gpointer interface, gpointer /*data*/) {
    static constexpr auto children = [](GstChildProxy* proxy) {
        std::vector<Owned<GstObject>> all;
        failure_of([&] { all = handlers_of(proxy).children(); });
        return all;
    };
    auto& proxy_class = *static_cast<GstChildProxyInterface*>(interface);
    proxy_class.get_children_count = [](GstChildProxy* proxy) -> guint { return children(proxy).size(); };
    proxy_class.get_child_by_index = [](GstChildProxy* proxy, guint index) {
        auto all = children(proxy);
        return index < all.size() ? G_OBJECT(all[index].release()) : nullptr;
    };
}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(GstClumenBaseElement, element, GST_TYPE_ELEMENT,
                                 G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, init_child_proxy))

GstClumenBaseElement& self_of(void* element) {
    return *static_cast<GstClumenBaseElement*>(element);
}

enum Property {
    DeviceChoice = 1,
    DeviceName,
    UsesQos,
    PostsMessages,
    RequiresZeroCopy,
    Patience,
    InputRoute,
    InputReason,
    OutputRoute,
    OutputReason
};

void set_property(GObject* object, guint id, const GValue* value, GParamSpec* /*property*/) {
    Locked<Options>& options = self_of(object).stream->options;
    if (id == DeviceChoice) options.set(&Options::device, take_text(g_value_dup_string(value)));
    if (id == UsesQos) options.set(&Options::qos, g_value_get_boolean(value));
    if (id == PostsMessages) options.set(&Options::post_messages, g_value_get_boolean(value));
    if (id == RequiresZeroCopy) options.set(&Options::require_zero_copy, g_value_get_boolean(value));
    if (id == Patience) options.set(&Options::patience, g_value_get_uint64(value));
}

void get_property(GObject* object, guint id, GValue* value, GParamSpec* /*property*/) {
    const Options options = self_of(object).stream->options.get();
    const Status status = self_of(object).stream->status.get();
    const auto say = [&](const std::string& text) {
        g_value_set_string(value, text.empty() ? nullptr : text.c_str());
    };
    if (id == DeviceChoice) say(options.device);
    if (id == DeviceName) say(status.device ? status.device->context()->device()->info().name : "");
    if (id == UsesQos) g_value_set_boolean(value, options.qos);
    if (id == PostsMessages) g_value_set_boolean(value, options.post_messages);
    if (id == RequiresZeroCopy) g_value_set_boolean(value, options.require_zero_copy);
    if (id == Patience) g_value_set_uint64(value, options.patience);
    if (id == InputRoute) say(status.input.route);
    if (id == InputReason) say(status.input.reason);
    if (id == OutputRoute) say(status.output.route);
    if (id == OutputReason) say(status.output.reason);
}

void install_properties(GObjectClass* type) {
    const auto text = [&](Property id, const char* name, const char* help, int flags = G_PARAM_READABLE) {
        g_object_class_install_property(type, id,
                                        g_param_spec_string(name, name, help, nullptr, GParamFlags(flags)));
    };
    const auto flag = [&](Property id, const char* name, const char* help, bool initial) {
        g_object_class_install_property(
            type, id,
            g_param_spec_boolean(name, name, help, initial,
                                 GParamFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING)));
    };
    const Options defaults;
    text(DeviceChoice, "device",
         "gpu, cpu, an index or part of a name; else the device of the pipeline's other clumen elements, or "
         "the best",
         G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY);
    text(DeviceName, "device-name", "The OpenCL device in use");
    flag(UsesQos, "qos", "Drop frames that would reach the sink too late", defaults.qos);
    flag(PostsMessages, "post-messages", "Post what handlers find in each frame, such as white balance gains",
         defaults.post_messages);
    flag(RequiresZeroCopy, "require-zero-copy", "Fail rather than copy a VA surface or a dma-buf",
         defaults.require_zero_copy);
    g_object_class_install_property(
        type, Patience,
        g_param_spec_uint64("latency", "latency",
                            "With several live inputs: nanoseconds to wait for a late one; 0 is one frame", 0,
                            3600 * GST_SECOND, 0, GParamFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY)));
    text(InputRoute, "input-route", "How the latest frame reached the device");
    text(InputReason, "input-route-reason", "What the input route copies, and why no better one was taken");
    text(OutputRoute, "output-route", "How the latest frame left the device");
    text(OutputReason, "output-route-reason",
         "What the output route copies, and why no better one was taken");
}

GstStateChangeReturn change_state(GstElement* element, GstStateChange change) {
    GstClumenBaseElement& self = self_of(element);
    // The context waits for caps, which say whether it must share a VA display.
    if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !guarded(element, [&] {
            self.handlers->parsed_recipe()->check();
            CLDevice::select(self.stream->options.get().device);
        }))
        return GST_STATE_CHANGE_FAILURE;
    const GstStateChangeReturn result =
        GST_ELEMENT_CLASS(element_parent_class)->change_state(element, change);
    if (change == GST_STATE_CHANGE_PAUSED_TO_READY) guarded(element, [&] { self.stream->stop(); });
    return result;
}

void element_init(GstClumenBaseElement* self) {
    const auto add_pad = [&](const char* name) {
        auto* const type = GST_ELEMENT_CLASS(g_type_class_peek(element_get_type()));
        GstPad* pad = gst_pad_new_from_template(gst_element_class_get_pad_template(type, name), name);
        gst_element_add_pad(&self->base, pad);
        return pad;
    };
    GstPad* sink = add_pad("sink");
    GstPad* source = add_pad("src");
    self->handlers = new Handlers(&self->base);
    self->stream = new Stream(sink, source, *self->handlers);
    connect_first_pad(sink, *self->stream);
    connect_source_pad(source, *self->stream);
}

void element_class_init(GstElementClass* type) {
    auto* const object_class = G_OBJECT_CLASS(type);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->finalize = [](GObject* object) {
        delete self_of(object).stream;
        delete self_of(object).handlers;
        G_OBJECT_CLASS(element_parent_class)->finalize(object);
    };
    install_properties(object_class);
    type->change_state = change_state;
    type->request_new_pad = [](GstElement* element, GstPadTemplate* shape, const gchar* name,
                               const GstCaps*) {
        return request_pad(element, *self_of(element).stream, shape, name);
    };
    type->release_pad = [](GstElement* element, GstPad* pad) {
        release_pad(element, *self_of(element).stream, pad);
    };
    const auto add_template = [&](const char* name, GstPadDirection direction, GstPadPresence presence) {
        const Owned<GstCaps> caps = template_caps(direction);
        GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
        gst_element_class_add_pad_template(type, gst_pad_template_new(name, direction, presence, caps.get()));
    };
    add_template("sink", GST_PAD_SINK, GST_PAD_ALWAYS);
    add_template("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST);
    add_template("src", GST_PAD_SRC, GST_PAD_ALWAYS);
}

}  // namespace

GType base_element_type() {
    return element_get_type();
}

Handlers& handlers_of(void* element) {
    return *self_of(element).handlers;
}

}  // namespace clumen::gst
