#include "plugins/gstreamer/meta.h"

#include <array>

#include <gst/video/video.h>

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

/// What a meta depends on, by its tags.
struct Dependence {
    bool on_geometry = false;
    bool on_color = false;
    /// On the memory, or on something that we cannot judge.
    bool on_other = false;

    explicit Dependence(GType api) {
        for (const gchar* const* tags = gst_meta_api_type_get_tags(api); tags && *tags; ++tags) {
            const std::string_view tag = *tags;
            if (tag == GST_META_TAG_VIDEO_SIZE_STR || tag == GST_META_TAG_VIDEO_ORIENTATION_STR)
                on_geometry = true;
            else if (tag == GST_META_TAG_VIDEO_COLORSPACE_STR)
                on_color = true;
            else if (tag != GST_META_TAG_VIDEO_STR)
                on_other = true;
        }
    }
};

void stretch_meta(GstMeta* meta, GstBuffer* from, GstBuffer* to, const FrameFormat& before,
                  const FrameFormat& after) {
    GstVideoInfo in;
    GstVideoInfo out;
    gst_video_info_set_format(&in, GST_VIDEO_FORMAT_GRAY8, before.width, before.height);
    gst_video_info_set_format(&out, GST_VIDEO_FORMAT_GRAY8, after.width, after.height);
    GstVideoMetaTransform sizes{&in, &out};
    meta->info->transform_func(to, meta, from, gst_video_meta_transform_scale_get_quark(), &sizes);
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

void copy_annotations(GstBuffer* from, GstBuffer* to, const FrameFormat& before, const FrameFormat& after,
                      Geometry geometry) {
    gst_buffer_copy_into(to, from, GstBufferCopyFlags(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                         -1);
    gpointer cursor = nullptr;
    while (GstMeta* meta = gst_buffer_iterate_meta(from, &cursor)) {
        const GType api = meta->info->api;
        // The crop has been applied, regions are moved elsewhere, and a parent would keep the input from its
        // pool.
        if (!meta->info->transform_func || api == GST_VIDEO_CROP_META_API_TYPE ||
            api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || api == GST_PARENT_BUFFER_META_API_TYPE ||
            meta->info == gst_meta_get_info(meta_name))
            continue;
        const Dependence depends(api);
        if (depends.on_other ||
            (depends.on_color && (before.pixels != after.pixels || before.color != after.color)))
            continue;
        if (!depends.on_geometry || geometry == Geometry::Kept) {
            GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
            meta->info->transform_func(to, meta, from, g_quark_from_static_string("gst-copy"), &whole);
        } else if (geometry == Geometry::Stretched) {
            stretch_meta(meta, from, to, before, after);
        }
    }
}

}  // namespace clumen::gst
