#include <cstring>
#include <sstream>

#include "config.h"
#include "tests/layer/hook.h"

clumen::test::LayerState* clumen_layer_state() {
    // Never destroyed: static objects release their OpenCL objects at exit.
    static auto* const state = new clumen::test::LayerState;
    return state;
}

namespace clumen::test {
namespace {

/// A function that is to be counted or failed needs only its name here.
void install_hooks(cl_icd_dispatch& table) {
#define HOOK(function) Hook<&cl_icd_dispatch::function>::install(table, #function)
#define HOOK_OBJECT(kind) HOOK(clRetain##kind), HOOK(clRelease##kind)
    HOOK_OBJECT(Context);
    HOOK_OBJECT(CommandQueue);
    HOOK_OBJECT(MemObject);
    HOOK_OBJECT(Program);
    HOOK_OBJECT(Kernel);
    HOOK_OBJECT(Event);
    HOOK(clCreateContext);
    HOOK(clCreateCommandQueue);
    HOOK(clCreateBuffer);
    HOOK(clCreateBufferWithProperties);
    HOOK(clCreateSubBuffer);
    HOOK(clCreateImage);
    HOOK(clCreateProgramWithSource);
    HOOK(clCreateProgramWithBinary);
    HOOK(clCreateProgramWithIL);
    HOOK(clCreateKernel);
    HOOK(clCreateUserEvent);
    HOOK(clBuildProgram);
    HOOK(clSetKernelArg);
    HOOK(clEnqueueNDRangeKernel);
    HOOK(clEnqueueReadBuffer);
    HOOK(clEnqueueReadBufferRect);
    HOOK(clEnqueueWriteBuffer);
    HOOK(clEnqueueWriteBufferRect);
    HOOK(clEnqueueCopyBuffer);
    HOOK(clEnqueueCopyBufferRect);
    HOOK(clEnqueueCopyBufferToImage);
    HOOK(clEnqueueCopyImageToBuffer);
    HOOK(clEnqueueFillBuffer);
    HOOK(clEnqueueMapBuffer);
    HOOK(clEnqueueUnmapMemObject);
    HOOK(clEnqueueBarrierWithWaitList);
    HOOK(clEnqueueMarkerWithWaitList);
    HOOK(clWaitForEvents);
    HOOK(clFlush);
    HOOK(clFinish);
    HOOK(clGetDeviceIDs);
    HOOK(clGetPlatformInfo);
    HOOK(clGetDeviceInfo);
    HOOK(clGetContextInfo);
    HOOK(clGetCommandQueueInfo);
    HOOK(clGetMemObjectInfo);
    HOOK(clGetProgramInfo);
    HOOK(clGetProgramBuildInfo);
    HOOK(clGetKernelInfo);
    HOOK(clGetKernelArgInfo);
    HOOK(clGetKernelWorkGroupInfo);
    HOOK(clGetEventInfo);
    HOOK(clGetEventProfilingInfo);
#undef HOOK_OBJECT
#undef HOOK
}

}  // namespace
}  // namespace clumen::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) cl_int clGetLayerInfo(cl_layer_info key, size_t room, void* value,
                                                             size_t* size) {
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return clumen::test::answer(cl_layer_api_version{CL_LAYER_API_VERSION_100}, room, value, size);
}

__attribute__((visibility("default"))) cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target,
                                                          cl_uint* own_count, const cl_icd_dispatch** own) {
    static cl_icd_dispatch table;
    // The loader's table may be shorter or longer than these headers' one.
    *own_count = std::min<cl_uint>(count, sizeof table / sizeof(void*));
    std::memcpy(&clumen::test::below, target, *own_count * sizeof(void*));
    table = clumen::test::below;
    clumen::test::install_disguises(table);
    clumen::test::install_imports(table);
#ifdef HAVE_VA
    clumen::test::install_intel_sharing(table);
#endif
    clumen::test::install_traffic(table);
    clumen::test::install_failures(table);
    clumen::test::install_hooks(table);
    const char* wanted = std::getenv("CLUMEN_TEST_EXTENSIONS");
    std::istringstream extensions(wanted ? wanted : "");
    for (std::string name; extensions >> name;)
        clumen_layer_state()->disguise.added_extensions.push_back(name);
    *own = &table;
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
