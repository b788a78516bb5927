// Takes the place of va_memory.cpp where GStreamer's VA library is missing.
#include <clumen/base/text.h>

#include "plugins/gstreamer/va_memory.h"

namespace clumen::gst {
namespace {

[[noreturn]] void refuse() {
    fail(ErrorCode::Unsupported, "this plug-in was built without gstreamer-va-1.0");
}

}  // namespace

Owned<GstObject> find_va_display(GstElement*) {
    return nullptr;
}

GstObject* surface_display(GstBuffer*) {
    return nullptr;
}

Ref<CLContext> create_va_context(GstObject*, const std::string&) {
    refuse();
}

Ref<interop::Importer> create_va_importer(const Ref<CLContext>&, GstObject*, const interop::ImportOptions&) {
    refuse();
}

Frame wrap_surface(interop::Importer&, GstBuffer*, const FrameFormat&, interop::Access,
                   const std::shared_ptr<void>&) {
    refuse();
}

std::function<void()> surface_forgetter(const Ref<interop::Importer>&, GstBuffer*) {
    refuse();
}

PoolOffer create_surface_pool(GstObject*, const VideoCaps&) {
    refuse();
}

}  // namespace clumen::gst
