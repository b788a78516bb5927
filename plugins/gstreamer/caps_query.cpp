#include "plugins/gstreamer/caps_query.h"

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/drm_caps.h"

namespace clumen::gst {
namespace {

/// Adds each of `forms` that has this media type, or any, with the named `fields` of each of `limits`.
void merge_limited(Owned<GstCaps>& result, const GstCaps* forms, const char* media_type,
                   const GstCaps* limits, const std::vector<const char*>& fields) {
    for (guint f = 0; f < gst_caps_get_size(forms); ++f) {
        const GstStructure* form = gst_caps_get_structure(forms, f);
        if (media_type && !gst_structure_has_name(form, media_type)) continue;
        for (guint l = 0; l < gst_caps_get_size(limits); ++l) {
            GstStructure* limited = gst_structure_copy(form);
            for (const char* field : fields)
                if (const GValue* value = gst_structure_get_value(gst_caps_get_structure(limits, l), field))
                    gst_structure_set_value(limited, field, value);
            result.reset(gst_caps_merge_structure_full(
                result.release(), limited, gst_caps_features_copy(gst_caps_get_features(forms, f))));
        }
    }
}

}  // namespace

Owned<GstCaps> template_caps(GstPadDirection pad) {
    return with_drm(supported_caps(pad).get(), /*any_modifier=*/pad == GST_PAD_SINK);
}

Owned<GstCaps> possible_caps(GstPadDirection pad, const GstCaps* other_side, const Habits& habits) {
    const bool sink = pad == GST_PAD_SINK;
    const Owned<GstCaps> forms = supported_caps(pad);
    const Owned<GstCaps> usable(gst_caps_intersect_full(
        const_cast<GstCaps*>(other_side), template_caps(sink ? GST_PAD_SRC : GST_PAD_SINK).get(),
        GST_CAPS_INTERSECT_FIRST));
    const std::vector<const char*> timing{"framerate", "interlace-mode"};
    std::vector<const char*> shape = timing;
    if (habits.size != Habits::Size::Own)
        shape.insert(shape.end(), {"width", "height", "pixel-aspect-ratio"});

    Owned<GstCaps> result(gst_caps_new_empty());
    const auto merge = [&](const char* media_type) {
        merge_limited(result, forms.get(), media_type, usable.get(), shape);
        if (habits.size == Habits::Size::Follows)
            merge_limited(result, forms.get(), media_type, usable.get(), timing);
    };
    if (sink && habits.prefers_bayer) merge("video/x-bayer");
    if (sink && habits.needs_bayer) return result;

    // The less there is to convert, the better.
    const Owned<GstCaps> alike = without_drm(usable.get());
    for (guint i = 0; i < gst_caps_get_size(alike.get()); ++i) {
        GstStructure* fields = gst_caps_get_structure(alike.get(), i);
        gst_caps_set_features(alike.get(), i, nullptr);
        if (habits.size == Habits::Size::Own)
            gst_structure_remove_fields(fields, "width", "height", "pixel-aspect-ratio", nullptr);
    }
    result.reset(gst_caps_merge(result.release(),
                                gst_caps_intersect_full(alike.get(), forms.get(), GST_CAPS_INTERSECT_FIRST)));
    merge(nullptr);
    return with_drm(result.get(), /*any_modifier=*/sink);
}

}  // namespace clumen::gst
