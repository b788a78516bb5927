#include "plugins/gstreamer/annotations.h"

#include <gst/video/video.h>

#include "plugins/gstreamer/meta.h"

namespace clumen::gst {
namespace {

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
