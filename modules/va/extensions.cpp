#include "modules/va/extensions.h"

#include <dlfcn.h>

namespace clumen::interop {
namespace {

void require(const CLDevice& device, std::string_view extension) {
    if (!device.info().has_extension(extension))
        fail(ErrorCode::Unsupported, "the device lacks {}", extension);
}

template <typename Function>
void find(Function& function, const CLDevice& device, const char* name) {
    function = reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(device.platform(), name));
    if (!function) fail(ErrorCode::Unsupported, "the driver lists the extension but has no {}", name);
}

}  // namespace

KhronosCalls::KhronosCalls(const CLDevice& device) {
    require(device, "cl_khr_external_memory_dma_buf");
    find(acquire, device, "clEnqueueAcquireExternalMemObjectsKHR");
    find(release, device, "clEnqueueReleaseExternalMemObjectsKHR");
    // Looked up, so that clumen still loads beside an older loader.
    create = reinterpret_cast<decltype(create)>(dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"));
    if (!create) fail(ErrorCode::Unsupported, "the OpenCL loader is older than OpenCL 3.0");
}

ArmCalls::ArmCalls(const CLDevice& device) {
    require(device, "cl_arm_import_memory_dma_buf");
    find(import, device, "clImportMemoryARM");
}

IntelCalls::IntelCalls(const CLDevice& device) {
    require(device, "cl_intel_va_api_media_sharing");
    find(devices, device, "clGetDeviceIDsFromVA_APIMediaAdapterINTEL");
    find(create, device, "clCreateFromVA_APIMediaSurfaceINTEL");
    find(acquire, device, "clEnqueueAcquireVA_APIMediaSurfacesINTEL");
    find(release, device, "clEnqueueReleaseVA_APIMediaSurfacesINTEL");
}

}  // namespace clumen::interop
