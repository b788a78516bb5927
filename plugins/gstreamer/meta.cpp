#include "plugins/gstreamer/meta.h"

#include <array>

namespace clumen::gst {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only an array can be a template's argument.
constexpr char control_type_name[] = "ClumenSensorControl";
using BoxedControl = Boxed<Ref<SensorControl>, control_type_name>;

constexpr const char* control_field = "capture.control";
constexpr std::array capture_fields{std::pair("capture.exposure", &SensorSettings::exposure),
                                    std::pair("capture.gain", &SensorSettings::gain),
                                    std::pair("capture.focus", &SensorSettings::focus)};

void set_numbers(GstStructure* fields, const char* name, const std::vector<double>& numbers) {
    if (numbers.size() == 1) return gst_structure_set(fields, name, G_TYPE_DOUBLE, numbers[0], nullptr);
    GValue array = G_VALUE_INIT;
    gst_value_array_init(&array, numbers.size());
    for (const double number : numbers) {
        GValue one = G_VALUE_INIT;
        g_value_set_double(g_value_init(&one, G_TYPE_DOUBLE), number);
        gst_value_array_append_and_take_value(&array, &one);
    }
    gst_structure_take_value(fields, name, &array);
}

/// Nothing unless `value` is a number or an array of numbers.
std::optional<std::vector<double>> numbers_in(const GValue* value) {
    const bool is_array = GST_VALUE_HOLDS_ARRAY(value);
    std::vector<double> numbers;
    for (guint i = 0; i < (is_array ? gst_value_array_get_size(value) : 1); ++i) {
        GValue number = G_VALUE_INIT;
        if (!g_value_transform(is_array ? gst_value_array_get_value(value, i) : value,
                               g_value_init(&number, G_TYPE_DOUBLE)))
            return std::nullopt;
        numbers.push_back(g_value_get_double(&number));
    }
    return numbers;
}

void set_capture(GstStructure* fields, const SensorSettings& settings) {
    for (const auto& [name, member] : capture_fields)
        if (settings.*member) set_numbers(fields, name, {*(settings.*member)});
}

}  // namespace

void register_meta() {
    BoxedControl::type();
    // With no tags, converters and scalers pass it on.
    static std::array<const gchar*, 1> tags{};
    if (!gst_meta_get_info(meta_name))
        gst_meta_register_custom(meta_name, tags.data(), nullptr, nullptr, nullptr);
}

void write_meta(GstBuffer* buffer, const Frame& frame) {
    GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer, meta_name);
    const Capture& capture = frame.capture;
    if (!meta && frame.metadata.empty() && capture.settings == SensorSettings{} && !capture.control) return;
    GstStructure* fields =
        gst_custom_meta_get_structure(meta ? meta : gst_buffer_add_custom_meta(buffer, meta_name));
    gst_structure_remove_all_fields(fields);
    for (const auto& [name, numbers] : frame.metadata) set_numbers(fields, name.c_str(), numbers);
    set_capture(fields, capture.settings);
    if (capture.control) BoxedControl::set(fields, control_field, capture.control);
}

void read_meta(GstBuffer* buffer, Frame& frame) {
    GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer, meta_name);
    if (!meta) return;
    const GstStructure* fields = gst_custom_meta_get_structure(meta);
    for (int i = 0; i < gst_structure_n_fields(fields); ++i) {
        const char* name = gst_structure_nth_field_name(fields, i);
        if (auto numbers = numbers_in(gst_structure_get_value(fields, name))) frame.metadata[name] = *numbers;
    }
    for (const auto& [name, member] : capture_fields)
        if (const auto entry = frame.metadata.extract(name); entry && entry.mapped().size() == 1)
            frame.capture.settings.*member = entry.mapped()[0];
    frame.capture.control = BoxedControl::get(fields, control_field);
}

Owned<GstStructure> describe_news(const Frame& frame, const Metadata& before) {
    Owned<GstStructure> fields;
    for (const auto& [name, numbers] : frame.metadata) {
        if (const auto old = before.find(name); old != before.end() && old->second == numbers) continue;
        if (!fields) fields.reset(gst_structure_new_empty(message_name));
        set_numbers(fields.get(), name.c_str(), numbers);
    }
    if (fields) set_capture(fields.get(), frame.capture.settings);
    return fields;
}

}  // namespace clumen::gst
