#include "plugins/gstreamer/drm_caps.h"

#include <algorithm>

namespace clumen::gst {
namespace {

#if GST_CHECK_VERSION(1, 24, 0)
GstVideoFormat from_drm(const char* text, uint64_t& modifier) {
    guint64 parsed = 0;
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_string(text, &parsed);
    modifier = parsed;
    return gst_video_dma_drm_fourcc_to_format(fourcc);
}

std::string to_linear_drm(const std::string& name) {
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_format(gst_video_format_from_string(name.c_str()));
    return fourcc ? take_text(gst_video_dma_drm_fourcc_to_string(fourcc, 0)) : "";
}
#else
GstVideoFormat from_drm(const char* /*text*/, uint64_t& /*modifier*/) {
    return GST_VIDEO_FORMAT_UNKNOWN;
}

std::string to_linear_drm(const std::string& /*name*/) {
    return "";
}
#endif

/// Appends a copy of structure `index` of `from`, and returns it.
GstStructure* append_copy(GstCaps* to, const GstCaps* from, guint index) {
    GstStructure* copy = gst_structure_copy(gst_caps_get_structure(from, index));
    gst_caps_append_structure_full(to, copy, gst_caps_features_copy(gst_caps_get_features(from, index)));
    return copy;
}

std::vector<std::string> linear_formats(const GstStructure* drm) {
    const std::vector<std::string> offered = field_strings(drm, "drm-format");
    std::vector<std::string> names;
    for (const Spelling& spelling : spellings()) {
        const std::string linear = spelling.is_bayer() ? "" : to_linear_drm(spelling.name);
        if (!linear.empty() && (offered.empty() || std::ranges::count(offered, linear) > 0))
            names.push_back(spelling.name);
    }
    return names;
}

}  // namespace

const Spelling* parse_drm_format(const char* text, uint64_t& modifier) {
    const GstVideoFormat found = from_drm(text, modifier);
    if (found == GST_VIDEO_FORMAT_UNKNOWN) return nullptr;
    return find_spelling(std::string_view(gst_video_format_to_string(found)));
}

Owned<GstCaps> without_drm(const GstCaps* caps) {
    if (gst_caps_is_any(caps)) return Owned<GstCaps>(gst_caps_new_any());
    Owned<GstCaps> result(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
        const GstStructure* fields = gst_caps_get_structure(caps, i);
        if (g_strcmp0(gst_structure_get_string(fields, "format"), "DMA_DRM") != 0) {
            append_copy(result.get(), caps, i);
        } else if (const auto names = linear_formats(fields); !names.empty()) {
            GstStructure* plain = append_copy(result.get(), caps, i);
            gst_structure_remove_field(plain, "drm-format");
            set_field_strings(plain, "format", names);
        }
    }
    return result;
}

Owned<GstCaps> with_drm(const GstCaps* caps, bool any_modifier) {
    Owned<GstCaps> result(gst_caps_new_empty());
    Owned<GstCaps> tiled(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
        const GstStructure* fields = gst_caps_get_structure(caps, i);
        std::vector<std::string> linear;
        if (memory_kind(gst_caps_get_features(caps, i)) == MemoryKind::DmaBuf &&
            gst_structure_has_name(fields, "video/x-raw"))
            for (const std::string& name : field_strings(fields, "format"))
                if (std::string drm = to_linear_drm(name); !drm.empty()) linear.push_back(std::move(drm));
        if (!linear.empty()) {
            GstStructure* twin = append_copy(result.get(), caps, i);
            set_field_strings(twin, "format", {"DMA_DRM"});
            set_field_strings(twin, "drm-format", linear);
            if (any_modifier) set_field_strings(append_copy(tiled.get(), caps, i), "format", {"DMA_DRM"});
        }
        append_copy(result.get(), caps, i);
    }
    gst_caps_append(result.get(), tiled.release());
    return result;
}

}  // namespace clumen::gst
