#include "plugins/gstreamer/child.h"

#include <clumen/base/text.h>

#include "plugins/gstreamer/properties.h"

namespace clumen::gst {
namespace {

struct Child {
    GstObject base;
    Ref<Link> link;
};

Ref<Link>& link_of(void* child) {
    return static_cast<Child*>(child)->link;
}

void init_class(gpointer type, gpointer parameters) {
    auto* const object_class = G_OBJECT_CLASS(type);
    object_class->set_property = [](GObject* object, guint, const GValue* value, GParamSpec* property) {
        const Owned<GstObject> parent(gst_object_get_parent(GST_OBJECT(object)));
        set_parameter(GST_ELEMENT(parent.get()), *link_of(object), property, value);
    };
    object_class->get_property = [](GObject* object, guint, GValue* value, GParamSpec* property) {
        get_parameter(*link_of(object), property, value);
    };
    object_class->finalize = [](GObject* object) {
        std::destroy_at(&link_of(object));
        G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_OBJECT))->finalize(object);
    };
    install_parameters(object_class, *static_cast<std::vector<Parameter>*>(parameters));
}

/// Properties belong to a type, and a type is for ever, so handlers with equal parameters share one.
GType type_for(const CLImageHandler& handler) {
    std::vector<Parameter> parameters = handler.parameters();
    std::string key;
    for (const Parameter& p : parameters)
        key += formatted("{} {} {} {} {} {}\n", p.name, static_cast<int>(p.type), p.accepts(),
                         to_string(p.initial), p.live, p.help);
    static std::mutex mutex;
    static std::map<std::string, GType> types;
    const std::scoped_lock lock(mutex);
    GType& type = types[key];
    if (type) return type;
    const GTypeInfo info{.class_size = sizeof(GstObjectClass),
                         .class_init = init_class,
                         .class_data = new std::vector(std::move(parameters)),
                         .instance_size = sizeof(Child)};
    return type = g_type_register_static(
               GST_TYPE_OBJECT, formatted("GstClumenHandlerChild{}", types.size()).c_str(), &info, {});
}

}  // namespace

Owned<GstObject> create_child(const Ref<Link>& link) {
    gpointer child =
        gst_object_ref_sink(g_object_new(type_for(*link->handler()), "name", link->name().c_str(), nullptr));
    std::construct_at(&link_of(child), link);
    return Owned<GstObject>(GST_OBJECT(child));
}

bool child_shows(GstObject* child, const Link& link) {
    return link_of(child).get() == &link && G_OBJECT_TYPE(child) == type_for(*link.handler());
}

}  // namespace clumen::gst
