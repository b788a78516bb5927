#include "plugins/gstreamer/filters.h"

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "plugins/gstreamer/element.h"
#include "plugins/gstreamer/properties.h"

namespace clumen::gst {
namespace {

constexpr const char* classification = "Filter/Effect/Converter/Video";
constexpr const char* author = "The clumen authors";

void set_pipeline(void* element, const std::string& description) {
    handlers_of(element).replace(description, [&] { return make_ref<Recipe>(description); });
}

void init_filter_class(gpointer type, gpointer /*data*/) {
    auto* const object_class = G_OBJECT_CLASS(type);
    object_class->set_property = [](GObject* object, guint, const GValue* value, GParamSpec*) {
        set_pipeline(object, take_text(g_value_dup_string(value)));
    };
    object_class->get_property = [](GObject* object, guint, GValue* value, GParamSpec*) {
        g_value_set_string(value, handlers_of(object).description().c_str());
    };
    g_object_class_install_property(
        object_class, 1,
        g_param_spec_string("pipeline", "pipeline",
                            "Handlers, such as \"isp ! sharpen amount=0.6\"; with none, it only converts", "",
                            GParamFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING)));
    gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "clumen filter", classification,
                                          "Runs a chain of handlers as fused OpenCL kernels", author);
}

void init_filter(GTypeInstance* element, gpointer /*type*/) {
    set_pipeline(element, "");
}

GQuark handler_key() {
    return g_quark_from_static_string("clumen-handler");
}

const HandlerInfo& handler_of(gpointer type) {
    return *static_cast<const HandlerInfo*>(g_type_get_qdata(G_TYPE_FROM_CLASS(type), handler_key()));
}

void init_handler_class(gpointer type, gpointer /*data*/) {
    const HandlerInfo& info = handler_of(type);
    auto* const object_class = G_OBJECT_CLASS(type);
    object_class->set_property = [](GObject* object, guint, const GValue* value, GParamSpec* property) {
        if (const Ref<Recipe> recipe = handlers_of(object).recipe())
            set_parameter(GST_ELEMENT(object), *recipe->links().front(), property, value);
    };
    object_class->get_property = [](GObject* object, guint, GValue* value, GParamSpec* property) {
        if (const Ref<Recipe> recipe = handlers_of(object).recipe())
            get_parameter(*recipe->links().front(), property, value);
    };
    install_parameters(object_class, info.parameters);
    gst_element_class_set_metadata(GST_ELEMENT_CLASS(type), formatted("clumen {}", info.name).c_str(),
                                   classification, (info.summary.empty() ? info.name : info.summary).c_str(),
                                   author);
}

void init_handler(GTypeInstance* element, gpointer type) {
    const HandlerInfo& info = handler_of(type);
    handlers_of(element).replace(info.name, [&] { return make_ref<Recipe>(info); });
}

/// Registers `clumenWORD`. `info` must last for ever.
bool register_element(GstPlugin* plugin, const std::string& word, GClassInitFunc init_class,
                      GInstanceInitFunc init, const HandlerInfo* info = nullptr) {
    if (word.empty()) return false;
    // The plug-in's other types have a second capital, so only an element can have this name.
    const std::string type_name = formatted("GstClumen{}{}", g_ascii_toupper(word[0]), word.substr(1));
    if (g_type_from_name(type_name.c_str())) return false;
    GTypeQuery base;
    g_type_query(base_element_type(), &base);
    const GType type = g_type_register_static_simple(base.type, type_name.c_str(), base.class_size,
                                                     init_class, base.instance_size, init, {});
    g_type_set_qdata(type, handler_key(), const_cast<HandlerInfo*>(info));
    return gst_element_register(plugin, ("clumen" + word).c_str(), GST_RANK_NONE, type);
}

}  // namespace

void register_filters(GstPlugin* plugin) {
    register_element(plugin, "filter", init_filter_class, init_filter);
    static const auto* const registry = new Registry(Registry::standard());
    for (const HandlerInfo& info : registry->handlers()) {
        std::string word = lowercase(info.name);
        std::erase_if(word, [](char c) { return !g_ascii_isalnum(c); });
        if (!register_element(plugin, word, init_handler_class, init_handler, &info))
            log(LogLevel::Warning,
                formatted("handler '{}' gets no element, as clumen{} is taken; name it in clumenfilter",
                          info.name, word));
    }
}

}  // namespace clumen::gst
