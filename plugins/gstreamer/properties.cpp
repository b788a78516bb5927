#include "plugins/gstreamer/properties.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {
namespace {

using Type = Parameter::Type;

/// In an enumeration.
constexpr int unset_choice = -1;

GQuark parameter_key() {
    return g_quark_from_static_string("clumen-parameter");
}

const Parameter* parameter_of(GParamSpec* property) {
    return static_cast<const Parameter*>(g_param_spec_get_qdata(property, parameter_key()));
}

bool has_default(const Parameter& parameter) {
    return parameter.initial != Value();
}

/// What stands for "not set" in a number that has no default.
double unset_number(const Parameter& parameter) {
    return parameter.minimum > 0 ? 0 : std::floor(parameter.minimum) - 1;
}

std::string property_name(GObjectClass* type, const std::string& parameter) {
    std::string name;
    for (const char c : parameter) {
        if (c == '.') name += '-';
        name += g_ascii_isalnum(c) ? c : '-';
    }
    while (!g_ascii_isalpha(name[0]) || g_object_class_find_property(type, name.c_str()))
        name.insert(0, "param-");
    return name;
}

/// A choice's number is its place in the list, and applications and presets store numbers. So a released
/// parameter's choices may only ever be appended to.
GType register_choices(const std::string& type_name, const Parameter& parameter) {
    // GObject never frees an enumeration's values.
    GArray* values = g_array_new(/*zero_terminated=*/TRUE, TRUE, sizeof(GEnumValue));
    const auto add = [&](int number, const std::string& text) {
        const GEnumValue value{number, g_intern_string(text.c_str()), g_intern_string(text.c_str())};
        g_array_append_val(values, value);
    };
    if (!has_default(parameter)) add(unset_choice, "unset");
    for (int index = 0; const std::string& choice : parameter.choices) add(index++, choice);
    if (parameter.type == Type::Switch)
        for (int index = 0; const char* word : {"false", "true", "off", "on"}) add(index++ % 2, word);
    return g_enum_register_static(type_name.c_str(),
                                  reinterpret_cast<GEnumValue*>(g_array_free(values, FALSE)));
}

int choice_number(const Parameter& parameter, const Value& value) {
    if (value == Value()) return unset_choice;
    if (parameter.type == Type::Switch) return static_cast<int>(std::get<double>(parameter.check(value)));
    return static_cast<int>(std::ranges::find(parameter.choices, to_string(value)) -
                            parameter.choices.begin());
}

GParamSpec* describe(GObjectClass* type, const Parameter& parameter) {
    const std::string name = property_name(type, parameter.name);
    const char* nick = parameter.name.c_str();
    const bool is_number = parameter.type == Type::Number || parameter.type == Type::Integer;
    const bool is_text = parameter.type == Type::Text || parameter.type == Type::List ||
                         (parameter.type == Type::Choice && parameter.minimum < parameter.maximum);
    std::string help = parameter.help.empty() ? parameter.name : parameter.help;
    if (is_text && parameter.type != Type::Text) help += formatted(" ({})", parameter.accepts());
    if (is_number && !has_default(parameter)) help += formatted(" ({} = unset)", unset_number(parameter));
    const auto flags = GParamFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING |
                                   (parameter.live && !is_text ? GST_PARAM_CONTROLLABLE : 0));

    if (is_text)
        return g_param_spec_string(name.c_str(), nick, help.c_str(),
                                   has_default(parameter) ? to_string(parameter.initial).c_str() : nullptr,
                                   flags);
    if (is_number) {
        const double initial =
            has_default(parameter) ? std::get<double>(parameter.initial) : unset_number(parameter);
        const double least = std::min(parameter.minimum, initial);
        const double most = std::max(parameter.maximum, initial);
        if (parameter.type == Type::Number || least < G_MININT || most > G_MAXINT)
            return g_param_spec_double(name.c_str(), nick, help.c_str(), least, most, initial, flags);
        return g_param_spec_int(name.c_str(), nick, help.c_str(), static_cast<int>(least),
                                static_cast<int>(most), static_cast<int>(initial), flags);
    }
    const int initial = choice_number(parameter, parameter.initial);
    if (parameter.type == Type::Switch && has_default(parameter))
        return g_param_spec_boolean(name.c_str(), nick, help.c_str(), initial, flags);
    const GType choices = register_choices(formatted("{}-{}", G_OBJECT_CLASS_NAME(type), name), parameter);
    return g_param_spec_enum(name.c_str(), nick, help.c_str(), choices, initial, flags);
}

Value to_value(const Parameter& parameter, const GValue* value) {
    if (G_VALUE_HOLDS_STRING(value)) {
        const char* text = g_value_get_string(value);
        return text && *text ? Value(text) : Value();
    }
    if (G_VALUE_HOLDS_BOOLEAN(value)) return g_value_get_boolean(value) ? 1.0 : 0.0;
    if (G_VALUE_HOLDS_ENUM(value)) {
        const int number = g_value_get_enum(value);
        if (number == unset_choice) return {};
        return parameter.type == Type::Switch ? Value(1.0 * number) : Value(parameter.choices.at(number));
    }
    const double number = G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_double(value);
    return !has_default(parameter) && number == unset_number(parameter) ? Value() : Value(number);
}

/// Set while the `unset` action writes a property, whose value then does not matter.
thread_local bool unsetting = false;

gboolean unset_property(GObject* object, const gchar* name) {
    GParamSpec* property = name ? g_object_class_find_property(G_OBJECT_GET_CLASS(object), name) : nullptr;
    if (!property || !parameter_of(property)) return FALSE;
    unsetting = true;
    g_object_set_property(object, name, g_param_spec_get_default_value(property));
    // An element whose handler could not be made has not taken it.
    unsetting = false;
    return TRUE;
}

}  // namespace

void install_parameters(GObjectClass* type, const std::vector<Parameter>& parameters) {
    for (guint id = 1; const Parameter& parameter : parameters) {
        const std::string fault = failure_of([&] {
            GParamSpec* property = describe(type, parameter);
            if (!property) fail(ErrorCode::Internal, "its default is not one of its values");
            g_param_spec_set_qdata(property, parameter_key(), const_cast<Parameter*>(&parameter));
            g_object_class_install_property(type, id++, property);
        });
        if (!fault.empty())
            GST_WARNING("%s has no property for %s: %s", G_OBJECT_CLASS_NAME(type), parameter.name.c_str(),
                        fault.c_str());
    }
    g_signal_new_class_handler("unset", G_TYPE_FROM_CLASS(type),
                               GSignalFlags(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION), G_CALLBACK(unset_property),
                               nullptr, nullptr, nullptr, G_TYPE_BOOLEAN, 1, G_TYPE_STRING);
}

void set_parameter(GstElement* element, Link& link, GParamSpec* property, const GValue* value) {
    const Parameter& parameter = *parameter_of(property);
    const bool unset = std::exchange(unsetting, false);
    const std::string fault =
        failure_of([&] { link.set(parameter.name, unset ? Value() : to_value(parameter, value)); });
    if (fault.empty()) return;
    if (element && is_running(element))
        post_warning(element, formatted("{}; it keeps its value", fault));
    else
        link.blame(parameter.name, fault);
}

void get_parameter(const Link& link, GParamSpec* property, GValue* value) {
    const Parameter& parameter = *parameter_of(property);
    g_param_value_set_default(property, value);
    failure_of([&] {
        const Value now = link.get(parameter);
        if (now == Value()) return;
        if (G_VALUE_HOLDS_STRING(value)) g_value_set_string(value, to_string(now).c_str());
        if (G_VALUE_HOLDS_BOOLEAN(value)) g_value_set_boolean(value, choice_number(parameter, now));
        if (G_VALUE_HOLDS_ENUM(value)) g_value_set_enum(value, choice_number(parameter, now));
        if (G_VALUE_HOLDS_INT(value)) g_value_set_int(value, static_cast<int>(std::get<double>(now)));
        if (G_VALUE_HOLDS_DOUBLE(value)) g_value_set_double(value, std::get<double>(now));
    });
}

bool is_running(GstElement* element) {
    // Not "sink", whose place `sink_0` may have taken.
    const Owned<GstPad> pad(gst_element_get_static_pad(element, "src"));
    return pad && gst_pad_is_active(pad.get());
}

}  // namespace clumen::gst
