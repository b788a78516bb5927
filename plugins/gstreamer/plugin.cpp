#include <dlfcn.h>

#include <clumen/pipeline/registry.h>

#include "config.h"
#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/filters.h"
#include "plugins/gstreamer/meta.h"
#include "plugins/gstreamer/source/source.h"

namespace clumen::gst {
namespace {

/// GStreamer caches the list of elements, and must load the plug-in again when the handlers may have changed.
void depend_on_handlers(GstPlugin* plugin) {
    // An entry of the path is a folder of plug-ins, or one plug-in.
    gst_plugin_add_dependency_simple(plugin, "CLUMEN_PLUGIN_PATH", nullptr, ".so",
                                     GST_PLUGIN_DEPENDENCY_FLAG_FILE_NAME_IS_SUFFIX);
    gst_plugin_add_dependency_simple(plugin, "CLUMEN_PLUGIN_PATH", nullptr, nullptr,
                                     GST_PLUGIN_DEPENDENCY_FLAG_NONE);
    Dl_info library{};
    if (!dladdr(reinterpret_cast<void*>(&Registry::built_in), &library)) return;
    gst_plugin_add_dependency_simple(
        plugin, nullptr, take_text(g_path_get_dirname(library.dli_fname)).c_str(),
        take_text(g_path_get_basename(library.dli_fname)).c_str(), GST_PLUGIN_DEPENDENCY_FLAG_NONE);
}

/// Touches no OpenCL device, so that the elements can be inspected where there is none.
gboolean init_plugin(GstPlugin* plugin) {
    const std::string failure = failure_of([&] {
        start_logging();
        depend_on_handlers(plugin);
        register_meta();
#ifdef HAVE_V4L2
        source::register_element(plugin);
#endif
        // Last, since a handler takes only a name that is left.
        register_filters(plugin);
    });
    if (!failure.empty()) GST_ERROR("%s", failure.c_str());
    return failure.empty();
}

}  // namespace
}  // namespace clumen::gst

// GST_PLUGIN_DEFINE takes the name of the source package from this.
#define PACKAGE PACKAGE_TARNAME

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, clumen,
                  "Camera and video pipelines on any OpenCL device", clumen::gst::init_plugin,
                  PACKAGE_VERSION, "Apache 2.0", PACKAGE_NAME, "The clumen project")
