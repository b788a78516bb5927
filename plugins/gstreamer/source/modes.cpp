#include "plugins/gstreamer/source/modes.h"

#include <algorithm>

#include "plugins/gstreamer/caps.h"

namespace clumen::gst {
namespace {

constexpr const char* jpeg_type = "image/jpeg";

void set_side(GstStructure* fields, const char* name, int least, int most, int step) {
    most = std::min(most, max_frame_size);
    // GStreamer's steps count from zero, and V4L2's from the least.
    if (least % step != 0) step = 1;
    most -= most % step;
    GValue range = G_VALUE_INIT;
    if (least < most)
        gst_value_set_int_range_step(g_value_init(&range, GST_TYPE_INT_RANGE), least, most, step);
    else
        g_value_set_int(g_value_init(&range, G_TYPE_INT), least);
    gst_structure_take_value(fields, name, &range);
}

void set_rates(GstStructure* fields, const v4l2::Mode& mode) {
    if (mode.rates.empty() || (mode.rates_are_range && mode.rates.front() != mode.rates.back())) {
        const Rational least = mode.rates.empty() ? Rational{0, 1} : mode.rates.back();
        const Rational most = mode.rates.empty() ? Rational{G_MAXINT, 1} : mode.rates.front();
        gst_structure_set(fields, "framerate", GST_TYPE_FRACTION_RANGE, least.num, least.den, most.num,
                          most.den, nullptr);
        return;
    }
    GValue list = G_VALUE_INIT;
    gst_value_list_init(&list, mode.rates.size());
    for (const Rational rate : mode.rates) {
        GValue one = G_VALUE_INIT;
        gst_value_set_fraction(g_value_init(&one, GST_TYPE_FRACTION), rate.num, rate.den);
        gst_value_list_append_and_take_value(&list, &one);
    }
    gst_structure_take_value(fields, "framerate", &list);
}

/// Leaves out a format that GStreamer lacks, and a mode that `caps` already has.
void add_mode(Owned<GstCaps>& caps, const v4l2::Mode& mode) {
    const Spelling* spelling = mode.encoding->is_jpeg() ? nullptr : find_spelling(mode.encoding->pixels);
    if (!spelling && !mode.encoding->is_jpeg()) return;
    GstStructure* fields = gst_structure_new_empty(spelling ? spelling->media_type() : jpeg_type);
    if (spelling) set_field_strings(fields, "format", {spelling->name});
    set_side(fields, "width", mode.least.width, mode.most.width, mode.step.width);
    set_side(fields, "height", mode.least.height, mode.most.height, mode.step.height);
    set_rates(fields, mode);
    caps.reset(gst_caps_merge_structure(caps.release(), fields));
}

bool allows_any_rate(const GstStructure* fields) {
    const GValue* rates = gst_structure_get_value(fields, "framerate");
    return GST_VALUE_HOLDS_FRACTION_RANGE(rates) &&
           gst_value_get_fraction_numerator(gst_value_get_fraction_range_max(rates)) == G_MAXINT &&
           gst_value_get_fraction_numerator(gst_value_get_fraction_range_min(rates)) == 0;
}

}  // namespace

Owned<GstCaps> source_template_caps() {
    Owned<GstCaps> caps(gst_caps_new_empty());
    for (const v4l2::Encoding& encoding : v4l2::encodings())
        add_mode(caps, {&encoding, {min_frame_size, min_frame_size}, {max_frame_size, max_frame_size}});
    return Owned<GstCaps>(gst_caps_simplify(caps.release()));
}

Owned<GstCaps> offered_caps(const Feed& feed) {
    const v4l2::Choice present = feed.choose({});
    std::vector<v4l2::Mode> modes = feed.modes();
    std::ranges::stable_sort(modes, std::greater(), [&](const v4l2::Mode& mode) {
        return std::pair(mode.has(present.size), mode.encoding == present.encoding);
    });
    Owned<GstCaps> caps(gst_caps_new_empty());
    for (const v4l2::Mode& mode : modes) add_mode(caps, mode);
    return caps;
}

v4l2::ModeRequest request_within(const GstCaps* allowed, const Feed& feed) {
    const Owned<GstStructure> owned(gst_structure_copy(gst_caps_get_structure(allowed, 0)));
    GstStructure* fields = owned.get();
    v4l2::ModeRequest request;
    if (gst_structure_has_name(fields, jpeg_type))
        request.encoding = "mjpeg";
    else
        request.pixels = find_spelling(std::string_view(field_strings(fields, "format").at(0)))->pixels;

    v4l2::Size size = feed.choose(request).size;
    for (const auto& [name, side] : {std::pair("width", &size.width), std::pair("height", &size.height)}) {
        gst_structure_fixate_field_nearest_int(fields, name, *side);
        gst_structure_get_int(fields, name, side);
    }
    request.size = size;
    if (allows_any_rate(fields)) return request;
    Rational rate;
    gst_structure_fixate_field_nearest_fraction(fields, "framerate", 30, 1);
    if (gst_structure_get_fraction(fields, "framerate", &rate.num, &rate.den) && rate.num > 0)
        request.rate = rate;
    return request;
}

Owned<GstCaps> caps_of(const Feed::Setup& setup, const v4l2::ModeRequest& request) {
    const FrameFormat& shape = setup.format;
    Owned<GstCaps> caps =
        shape.pixels ? to_caps(shape)
                     : Owned<GstCaps>(gst_caps_new_simple(jpeg_type, "width", G_TYPE_INT, shape.width,
                                                          "height", G_TYPE_INT, shape.height, nullptr));
    const Rational rate = request.rate.value_or(setup.rate.value_or(Rational{0, 1}));
    gst_caps_set_simple(caps.get(), "framerate", GST_TYPE_FRACTION, rate.num, rate.den, "interlace-mode",
                        G_TYPE_STRING, setup.interlaced ? "interleaved" : "progressive", nullptr);
    return caps;
}

}  // namespace clumen::gst
