#include "plugins/gstreamer/caps.h"

#include <algorithm>

#include <gst/allocators/allocators.h>

#include <clumen/base/text.h>

#include "config.h"
#include "plugins/gstreamer/colorimetry.h"
#include "plugins/gstreamer/drm_caps.h"

namespace clumen::gst {
namespace {

constexpr const char* va_feature = "memory:VAMemory";

std::vector<Spelling> list_spellings() {
    std::vector<Spelling> all;
    for (const char* name :
         {"NV12", "I420", "NV21", "NV16", "Y42B", "Y444", "YUY2", "UYVY", "P010_10LE", "I420_10LE",
          "I422_10LE", "Y444_10LE", "RGBA", "BGRA", "RGB", "BGR", "GRAY8", "GRAY16_LE"})
        all.push_back({name, name});
    all.push_back({"GRAY10_LE16", "gray10"});
    all.push_back({.name = "YV12", .pixels = "i420", .swaps_chroma = true});
    all.push_back({.name = "RGBx", .pixels = "rgba", .ignores_alpha = true});
    all.push_back({.name = "BGRx", .pixels = "bgra", .ignores_alpha = true});
    std::erase_if(all, [](const Spelling& spelling) {
        return gst_video_format_from_string(spelling.name.c_str()) == GST_VIDEO_FORMAT_UNKNOWN;
    });

    // GStreamer has no names for packed Bayer data, so those are clumen's own.
    for (const PixelFormat pixels : PixelFormat::all()) {
        if (pixels.model() != ColorModel::Mosaic) continue;
        std::string name(pixels.name());
        if (pixels.sample_type() == SampleType::U8) name.pop_back();
        if (pixels.sample_type() == SampleType::U16) name += "le";
        all.push_back({name, pixels});
    }
    return all;
}

bool fits_surface(const Spelling& spelling) {
    return !spelling.swaps_chroma &&
           std::ranges::count(split("nv12 nv21 p010 i420 i422 i444 yuy2 uyvy gray8 rgba bgra", ' '),
                              spelling.pixels.name()) > 0;
}

void add_structure(GstCaps* caps, bool bayer, const char* feature, GstPadDirection pad) {
    std::vector<std::string> names;
    for (const Spelling& spelling : spellings())
        if (spelling.is_bayer() == bayer && (feature != va_feature || fits_surface(spelling)) &&
            (pad == GST_PAD_SINK || spelling.pixels.sample_type() != SampleType::Packed))
            names.push_back(spelling.name);
    GstStructure* structure = gst_structure_new_empty(bayer ? "video/x-bayer" : "video/x-raw");
    set_field_strings(structure, "format", names);
    for (const char* side : {"width", "height"})
        gst_structure_set(structure, side, GST_TYPE_INT_RANGE, min_frame_size, max_frame_size, nullptr);
    gst_structure_set(structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
    gst_caps_append_structure_full(caps, structure,
                                   feature ? gst_caps_features_from_string(feature) : nullptr);
}

FrameLayout default_layout(const Spelling& spelling, const FrameFormat& shape) {
    if (spelling.is_bayer()) {
        const size_t row = shape.pixels.row_bytes(0, GST_ROUND_UP_4(shape.width));
        return FrameLayout::of(shape, GST_ROUND_UP_4(row));
    }
    GstVideoInfo info;
    gst_video_info_set_format(&info, gst_video_format_from_string(spelling.name.c_str()), shape.width,
                              shape.height);
    FrameLayout layout{.bytes = info.size};
    for (unsigned plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&info); ++plane)
        layout.planes.push_back({info.offset[plane], static_cast<size_t>(info.stride[plane])});
    return layout;
}

}  // namespace

const std::vector<Spelling>& spellings() {
    static const std::vector<Spelling> all = list_spellings();
    return all;
}

const Spelling* find_spelling(std::string_view name) {
    const auto found = std::ranges::find(spellings(), name, &Spelling::name);
    return found == spellings().end() ? nullptr : &*found;
}

const Spelling* find_spelling(PixelFormat pixels) {
    const auto found = std::ranges::find(spellings(), pixels, &Spelling::pixels);
    return found == spellings().end() ? nullptr : &*found;
}

VideoCaps::VideoCaps(const GstCaps* caps) {
    const auto refuse = [&](const char* fault) {
        fail(ErrorCode::Unsupported, "the caps {}: {}", fault, take_text(gst_caps_to_string(caps)));
    };
    if (!gst_caps_is_fixed(caps)) refuse("are not fixed");
    const GstStructure* fields = gst_caps_get_structure(caps, 0);
    const char* name = gst_structure_get_string(fields, "format");
    const Spelling* found = name ? find_spelling(std::string_view(name)) : nullptr;
    if (const char* drm = gst_structure_get_string(fields, "drm-format"); drm && !found)
        found = parse_drm_format(drm, modifier);
    if (!found || !gst_structure_has_name(fields, found->media_type()))
        refuse("name no pixel format that clumen has");
    spelling = *found;
    memory = memory_kind(gst_caps_get_features(caps, 0));

    format.pixels = spelling.pixels;
    if (!gst_structure_get_int(fields, "width", &format.width) ||
        !gst_structure_get_int(fields, "height", &format.height))
        refuse("need a width and a height");
    gst_structure_get_fraction(fields, "pixel-aspect-ratio", &format.pixel_aspect.num,
                               &format.pixel_aspect.den);
    format.validate();
    if (!spelling.is_bayer()) format.color = read_color(fields, format);
    if (const GValue* given = gst_structure_get_value(fields, "black-level"); given && spelling.is_bayer()) {
        // In a launch line, 64 is an integer and 64.0 a double.
        GValue number = G_VALUE_INIT;
        if (!g_value_transform(given, g_value_init(&number, G_TYPE_DOUBLE)))
            refuse("have a black-level that is not one number");
        format.sensor.black_level.emplace().fill(g_value_get_double(&number));
    }
    layout = default_layout(spelling, format);

    Rational rate;
    if (gst_structure_get_fraction(fields, "framerate", &rate.num, &rate.den) && rate.num > 0)
        frame_duration = gst_util_uint64_scale_int(GST_SECOND, rate.den, rate.num);
}

void write_black_level(GstStructure* fields, const FrameFormat& format) {
    const auto& black = format.sensor.black_level;
    gst_structure_remove_field(fields, "black-level");
    if (black && format.pixels.model() == ColorModel::Mosaic && std::ranges::count(*black, (*black)[0]) == 4)
        gst_structure_set(fields, "black-level", G_TYPE_DOUBLE, (*black)[0], nullptr);
}

Owned<GstCaps> to_caps(const FrameFormat& format) {
    const Spelling* spelling = find_spelling(format.pixels);
    if (!spelling) fail(ErrorCode::Unsupported, "GStreamer has no format for {}", format.pixels.name());
    Owned<GstCaps> caps(gst_caps_new_simple(spelling->media_type(), "format", G_TYPE_STRING,
                                            spelling->name.c_str(), "width", G_TYPE_INT, format.width,
                                            "height", G_TYPE_INT, format.height, nullptr));
    GstStructure* fields = gst_caps_get_structure(caps.get(), 0);
    gst_structure_set(fields, "pixel-aspect-ratio", GST_TYPE_FRACTION, format.pixel_aspect.num,
                      format.pixel_aspect.den, nullptr);
    if (format.color != Colorimetry{}) write_color(fields, format.with_defaults());
    write_black_level(fields, format);
    return caps;
}

Owned<GstCaps> supported_caps(GstPadDirection pad) {
    Owned<GstCaps> caps(gst_caps_new_empty());
    for (const bool bayer : {false, true}) add_structure(caps.get(), bayer, nullptr, pad);
#ifdef HAVE_GSTVA
    add_structure(caps.get(), false, va_feature, pad);
#endif
    for (const bool bayer : {false, true})
        add_structure(caps.get(), bayer, GST_CAPS_FEATURE_MEMORY_DMABUF, pad);
    return caps;
}

MemoryKind memory_kind(const GstCapsFeatures* features) {
    if (!features || gst_caps_features_is_any(features)) return MemoryKind::System;
    if (gst_caps_features_contains(features, va_feature)) return MemoryKind::Va;
    return gst_caps_features_contains(features, GST_CAPS_FEATURE_MEMORY_DMABUF) ? MemoryKind::DmaBuf
                                                                                : MemoryKind::System;
}

std::vector<std::string> field_strings(const GstStructure* structure, const char* field) {
    std::vector<std::string> strings;
    const GValue* value = gst_structure_get_value(structure, field);
    if (!value) return strings;
    const bool is_list = GST_VALUE_HOLDS_LIST(value);
    for (guint i = 0; i < (is_list ? gst_value_list_get_size(value) : 1); ++i) {
        const GValue* one = is_list ? gst_value_list_get_value(value, i) : value;
        if (G_VALUE_HOLDS_STRING(one) && g_value_get_string(one))
            strings.emplace_back(g_value_get_string(one));
    }
    return strings;
}

void set_field_strings(GstStructure* structure, const char* field, const std::vector<std::string>& strings) {
    if (strings.size() == 1)
        return gst_structure_set(structure, field, G_TYPE_STRING, strings[0].c_str(), nullptr);
    GValue list = G_VALUE_INIT;
    gst_value_list_init(&list, strings.size());
    for (const std::string& text : strings) {
        GValue one = G_VALUE_INIT;
        g_value_set_string(g_value_init(&one, G_TYPE_STRING), text.c_str());
        gst_value_list_append_and_take_value(&list, &one);
    }
    gst_structure_take_value(structure, field, &list);
}

}  // namespace clumen::gst
