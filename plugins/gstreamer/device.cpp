#include "plugins/gstreamer/device.h"

#include <array>
#include <utility>

#include <clumen/base/error.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/va_memory.h"

namespace clumen::gst {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only an array can be a template's argument.
constexpr char device_type_name[] = "ClumenDevice";
using BoxedDevice = Boxed<Ref<Device>, device_type_name>;

Owned<GstContext> to_context(const Ref<Device>& device) {
    Owned<GstContext> context(gst_context_new(context_type, FALSE));
    GstStructure* fields = gst_context_writable_structure(context.get());
    BoxedDevice::set(fields, "device", device);
    gst_structure_set(fields, "name", G_TYPE_STRING, device->context()->device()->info().name.c_str(),
                      nullptr);
    return context;
}

gboolean ask_peer(GstElement* /*element*/, GstPad* pad, gpointer query) {
    return !gst_pad_peer_query(pad, static_cast<GstQuery*>(query));
}

/// No buffer has such a meta. It marks an allocation query because a tee keeps only the metas that all its
/// branches take, and an element that needs the pixels on the host answers for itself.
GType device_memory_api() {
    static std::array<const gchar*, 2> tags{GST_META_TAG_MEMORY_STR};
    static const GType api = gst_meta_api_type_register("ClumenDeviceMemoryAPI", tags.data());
    return api;
}

}  // namespace

Device::Device(const std::string& choice, GstObject* display) {
    if (display) displays_.push_back(share(display));
    context_ = display ? create_va_context(display, choice) : CLContext::create(choice);
}

Ref<interop::Importer> Device::importer(GstObject* display, bool require_zero_copy) {
    const std::scoped_lock lock(mutex_);
    Ref<interop::Importer>& importer = importers_[{display, require_zero_copy}];
    if (importer) return importer;
    const interop::ImportOptions options{.require_zero_copy = require_zero_copy};
    importer = display ? create_va_importer(context_, display, options)
                       : make_ref<interop::Importer>(context_, options);
    if (display) displays_.push_back(share(display));
    return importer;
}

Owned<GstContext> find_context(GstElement* element, const char* type) {
    if (Owned<GstContext> given{gst_element_get_context(element, type)}) return given;
    const Owned<GstQuery> query(gst_query_new_context(type));
    if (gst_element_foreach_src_pad(element, ask_peer, query.get()) || element->numsrcpads == 0)
        gst_element_foreach_sink_pad(element, ask_peer, query.get());
    GstContext* found = nullptr;
    gst_query_parse_context(query.get(), &found);
    if (found)
        gst_element_set_context(element, found);
    else
        gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), type));
    return Owned<GstContext>(gst_element_get_context(element, type));
}

void Device::defer(const std::string& failure) {
    GST_ERROR("%s", failure.c_str());
    const std::scoped_lock lock(failure_mutex_);
    if (deferred_.empty()) deferred_ = failure;
}

void Device::throw_deferred() {
    const std::scoped_lock lock(failure_mutex_);
    if (!deferred_.empty()) throw Error(ErrorCode::Device, std::exchange(deferred_, {}));
}

Ref<Device> find_device(GstElement* element, const std::string& choice, GstObject* display) {
    // Else two branches that start at once would each make their own.
    static std::recursive_mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    if (const Owned<GstContext> shared = find_context(element, context_type)) {
        Ref<Device> device = BoxedDevice::get(gst_context_get_structure(shared.get()), "device");
        if (device &&
            (choice.empty() || CLDevice::select(choice)->native() == device->context()->device()->native()))
            return device;
    }
    auto device = make_ref<Device>(choice, display);
    GST_INFO_OBJECT(element, "opened %s", device->context()->device()->info().name.c_str());
    Owned<GstContext> context = to_context(device);
    gst_element_set_context(element, context.get());
    gst_element_post_message(element, gst_message_new_have_context(GST_OBJECT(element), context.release()));
    return device;
}

bool answer_context_query(GstQuery* query, const Ref<Device>& device) {
    const gchar* type = nullptr;
    if (!device || !gst_query_parse_context_type(query, &type) || !g_str_equal(type, context_type))
        return false;
    gst_query_set_context(query, to_context(device).get());
    return true;
}

void accept_device_memory(GstQuery* allocation) {
    gst_query_add_allocation_meta(allocation, device_memory_api(), nullptr);
}

bool accepts_device_memory(GstPad* pad, GstQuery* allocation, const Ref<Device>& device) {
    if (!gst_query_find_allocation_meta(allocation, device_memory_api(), nullptr)) return false;
    const Owned<GstQuery> query(gst_query_new_context(context_type));
    gst_pad_peer_query(pad, query.get());
    GstContext* theirs = nullptr;
    gst_query_parse_context(query.get(), &theirs);
    return theirs && BoxedDevice::get(gst_context_get_structure(theirs), "device") == device;
}

}  // namespace clumen::gst
