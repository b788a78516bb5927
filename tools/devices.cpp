#include <clumen/base/log.h>

#include "config.h"
#include "modules/v4l2/discovery.h"
#include "modules/va/dmabuf.h"
#include "tools/commands.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

/// Null if `CLUMEN_DEVICE` matches nothing, which is just when a user needs the list.
cl_device_id default_device() {
    try {
        return CLDevice::select()->native();
    } catch (const Error& error) {
        log(LogLevel::Warning, error.what());
        return nullptr;
    }
}

std::string_view type_name(DeviceType type) {
    if (type == DeviceType::Other) return "other";
    return type == DeviceType::Gpu ? "gpu" : "cpu";
}

/// "mapped, copy", for memory that has these routes.
std::string offered(const CLDevice& device, const std::vector<interop::Route>& routes) {
    std::vector<std::string> names;
    for (const interop::Route route : routes)
        if (!obstacle(route, device)) names.push_back(to_string(route));
    return join(names, ", ");
}

void print_routes(const CLDevice& device) {
    using enum interop::Route;
    print("   dma-buf routes: {}\n", offered(device, {Khronos, Arm, Mapped, Copy}));
#ifdef HAVE_VA
    print("   VA routes: {}\n", offered(device, interop::all_routes()));
#else
    print("   VA routes: none, as this build has no libva\n");
#endif
}

}  // namespace

void devices() {
    const std::vector<Ref<CLDevice>> all = CLDevice::all();
    cl_device_id chosen = default_device();
    for (size_t index = 0; const Ref<CLDevice>& device : all) {
        const DeviceInfo& info = device->info();
        print("{}: {} [{}]{}\n", index++, info.name, type_name(info.type),
              device->native() == chosen ? " (default)" : "");
        print("   {}, driver {}\n   {}\n", info.platform, info.driver, info.version);
        print("   {} at {} MHz, {} of {} memory, {} local\n", counted(info.compute_units, "compute unit"),
              info.clock_mhz, byte_size(info.memory_bytes), info.unified_memory ? "shared" : "its own",
              byte_size(info.local_memory_bytes));
        print_routes(*device);
    }
#ifdef HAVE_V4L2
    print("{}", v4l2::list_cameras());
#endif
}

}  // namespace clumen::cli
