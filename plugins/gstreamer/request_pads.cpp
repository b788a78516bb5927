#include "plugins/gstreamer/request_pads.h"

#include <charconv>

#include <clumen/base/text.h>

#include "plugins/gstreamer/pads.h"

namespace clumen::gst {
namespace {

constexpr std::string_view prefix = "sink_";

std::string name_of(unsigned number) {
    return formatted("{}{}", prefix, number);
}

bool is_free(GstElement* element, const Stream& stream, unsigned number) {
    if (number == 0 && gst_pad_is_linked(stream.first_pad().get())) return false;
    return !Owned<GstPad>(gst_element_get_static_pad(element, name_of(number).c_str()));
}

void retire(GstElement* element, GstPad* pad) {
    gst_pad_set_active(pad, FALSE);
    gst_element_remove_pad(element, pad);
}

void replace_first(GstElement* element, Stream& stream, GstPad* pad) {
    retire(element, stream.first_pad().get());
    stream.set_first_pad(pad);
    connect_first_pad(pad, stream);
    gst_element_add_pad(element, pad);
}

}  // namespace

GstPad* request_pad(GstElement* element, Stream& stream, GstPadTemplate* shape, const char* name) {
    unsigned number = 0;
    if (const std::string_view given = name ? name : "";
        given.size() > prefix.size() && !given.ends_with("%u")) {
        std::from_chars(given.begin() + prefix.size(), given.end(), number);
        if (given != name_of(number) || !is_free(element, stream, number)) return nullptr;
    }
    while (!is_free(element, stream, number)) ++number;
    GstPad* pad = gst_pad_new_from_template(shape, name_of(number).c_str());
    if (number == 0) {
        replace_first(element, stream, pad);
        return pad;
    }
    connect_side_pad(pad, stream);
    stream.aggregator.add(pad, number);
    gst_element_add_pad(element, pad);
    return pad;
}

void release_pad(GstElement* element, Stream& stream, GstPad* pad) {
    if (pad == stream.first_pad().get())
        return replace_first(
            element, stream,
            gst_pad_new_from_template(gst_element_get_pad_template(element, "sink"), "sink"));
    const Owned<GstPad> kept = share(pad);
    retire(element, pad);
    stream.aggregator.remove(pad);
}

}  // namespace clumen::gst
