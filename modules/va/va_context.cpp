#include <algorithm>
#include <array>
#include <cstdlib>

#include <clumen/base/log.h>

#include "modules/va/extensions.h"
#include "modules/va/va.h"

// After clumen's headers, which choose the version of OpenCL.
#include <CL/cl_va_api_media_sharing_intel.h>

namespace clumen::interop {
namespace {

bool shares_with(const CLDevice& device, VADisplay display) {
    if (obstacle(Route::Intel, device)) return false;
    std::array<cl_device_id, 16> found{};
    cl_uint count = 0;
    return IntelCalls(device).devices(device.platform(), CL_VA_API_DISPLAY_INTEL, display,
                                      CL_PREFERRED_DEVICES_FOR_VA_API_INTEL, found.size(), found.data(),
                                      &count) == CL_SUCCESS &&
           std::ranges::count(found, device.native()) > 0;
}

Ref<CLDevice> choose_device(VADisplay display, std::string_view choice) {
    const char* variable = std::getenv("CLUMEN_DEVICE");
    if (choice.empty() && (!variable || !*variable))
        for (const Ref<CLDevice>& device : CLDevice::all())
            if (shares_with(*device, display)) return device;
    return CLDevice::select(choice);
}

}  // namespace

Ref<CLContext> create_context(VADisplay display, std::string_view device) {
    if (!vaDisplayIsValid(display)) fail(ErrorCode::InvalidArgument, "the VA display is not valid");
    const Ref<CLDevice> chosen = choose_device(display, device);
    if (!shares_with(*chosen, display)) return CLContext::create(chosen);

    // Unless the user takes synchronisation on, each release finishes the queue.
    const std::array<cl_context_properties, 7> properties{
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(chosen->platform()),
        CL_CONTEXT_VA_API_DISPLAY_INTEL,
        reinterpret_cast<cl_context_properties>(display),
        CL_CONTEXT_INTEROP_USER_SYNC,
        CL_TRUE};
    cl_device_id id = chosen->native();
    cl_int status = CL_SUCCESS;
    const CLNativeContext native(clCreateContext(properties.data(), 1, &id, nullptr, nullptr, &status));
    if (status == CL_SUCCESS) return CLContext::adopt(native.native(), id);
    log(LogLevel::Warning,
        formatted("{} refuses a context with the VA display ({}), so it has no Intel route",
                  chosen->info().name, cl_error_name(status)));
    return CLContext::create(chosen);
}

}  // namespace clumen::interop
