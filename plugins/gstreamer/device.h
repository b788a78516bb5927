// The OpenCL context that the elements of a pipeline share, through `GstContext`.
#pragma once

#include <map>
#include <mutex>

#include <clumen/cl/context.h>

#include "modules/va/dmabuf.h"
#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

inline constexpr const char* context_type = "clumen.context";

class Device : public RefCounted {
public:
    /// `choice` is as `CLDevice::select` takes it. `display` is a `GstVaDisplay` to share surfaces with, or
    /// null.
    Device(const std::string& choice, GstObject* display);

    const Ref<CLContext>& context() const noexcept { return context_; }
    bool is_discrete() const { return !context_->device()->info().unified_memory; }

    /// One for all elements, since a driver may import a surface only once. `display` may be null.
    Ref<interop::Importer> importer(GstObject* display, bool require_zero_copy);

    /// Keeps a failure that happened where nothing can be thrown, such as in an allocator.
    void defer(const std::string& failure);
    /// Throws it, once.
    void throw_deferred();

private:
    /// First, to outlive what uses them.
    std::vector<Owned<GstObject>> displays_;
    Ref<CLContext> context_;
    std::mutex mutex_;
    std::map<std::pair<GstObject*, bool>, Ref<interop::Importer>> importers_;
    std::mutex failure_mutex_;
    std::string deferred_;
};

/// The device of the element's neighbours or of its pipeline, if that is the one that `choice` names or it
/// names none. Otherwise a new one, which is offered to the others.
Ref<Device> find_device(GstElement* element, const std::string& choice, GstObject* display = nullptr);

/// Answers a context query with `device`, if there is one and the query asks for it.
bool answer_context_query(GstQuery* query, const Ref<Device>& device);

/// Asks the element's neighbours and then the application for a context, as GStreamer prescribes, unless it
/// has been given one. Null if nobody has any.
Owned<GstContext> find_context(GstElement* element, const char* type);

/// Says, in answer to an allocation query, that buffers may be in device memory.
void accept_device_memory(GstQuery* allocation);
/// Whether the peer of `pad` has said so, and works on `device`.
bool accepts_device_memory(GstPad* pad, GstQuery* allocation, const Ref<Device>& device);

}  // namespace clumen::gst
