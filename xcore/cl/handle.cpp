#include <clumen/base/text.h>
#include <clumen/cl/handle.h>
#include <clumen/cl/query.h>

// After handle.h, which picks the OpenCL version.
#include <CL/cl_ext.h>

namespace clumen {

std::string cl_error_name(cl_int status) {
#define CLUMEN_NAME(code) \
    case code:            \
        return #code
    switch (status) {
        CLUMEN_NAME(CL_SUCCESS);
        CLUMEN_NAME(CL_DEVICE_NOT_FOUND);
        CLUMEN_NAME(CL_DEVICE_NOT_AVAILABLE);
        CLUMEN_NAME(CL_COMPILER_NOT_AVAILABLE);
        CLUMEN_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        CLUMEN_NAME(CL_OUT_OF_RESOURCES);
        CLUMEN_NAME(CL_OUT_OF_HOST_MEMORY);
        CLUMEN_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        CLUMEN_NAME(CL_MEM_COPY_OVERLAP);
        CLUMEN_NAME(CL_IMAGE_FORMAT_MISMATCH);
        CLUMEN_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        CLUMEN_NAME(CL_BUILD_PROGRAM_FAILURE);
        CLUMEN_NAME(CL_MAP_FAILURE);
        CLUMEN_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        CLUMEN_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CLUMEN_NAME(CL_COMPILE_PROGRAM_FAILURE);
        CLUMEN_NAME(CL_LINKER_NOT_AVAILABLE);
        CLUMEN_NAME(CL_LINK_PROGRAM_FAILURE);
        CLUMEN_NAME(CL_DEVICE_PARTITION_FAILED);
        CLUMEN_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
        CLUMEN_NAME(CL_INVALID_VALUE);
        CLUMEN_NAME(CL_INVALID_DEVICE_TYPE);
        CLUMEN_NAME(CL_INVALID_PLATFORM);
        CLUMEN_NAME(CL_INVALID_DEVICE);
        CLUMEN_NAME(CL_INVALID_CONTEXT);
        CLUMEN_NAME(CL_INVALID_QUEUE_PROPERTIES);
        CLUMEN_NAME(CL_INVALID_COMMAND_QUEUE);
        CLUMEN_NAME(CL_INVALID_HOST_PTR);
        CLUMEN_NAME(CL_INVALID_MEM_OBJECT);
        CLUMEN_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        CLUMEN_NAME(CL_INVALID_IMAGE_SIZE);
        CLUMEN_NAME(CL_INVALID_SAMPLER);
        CLUMEN_NAME(CL_INVALID_BINARY);
        CLUMEN_NAME(CL_INVALID_BUILD_OPTIONS);
        CLUMEN_NAME(CL_INVALID_PROGRAM);
        CLUMEN_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        CLUMEN_NAME(CL_INVALID_KERNEL_NAME);
        CLUMEN_NAME(CL_INVALID_KERNEL_DEFINITION);
        CLUMEN_NAME(CL_INVALID_KERNEL);
        CLUMEN_NAME(CL_INVALID_ARG_INDEX);
        CLUMEN_NAME(CL_INVALID_ARG_VALUE);
        CLUMEN_NAME(CL_INVALID_ARG_SIZE);
        CLUMEN_NAME(CL_INVALID_KERNEL_ARGS);
        CLUMEN_NAME(CL_INVALID_WORK_DIMENSION);
        CLUMEN_NAME(CL_INVALID_WORK_GROUP_SIZE);
        CLUMEN_NAME(CL_INVALID_WORK_ITEM_SIZE);
        CLUMEN_NAME(CL_INVALID_GLOBAL_OFFSET);
        CLUMEN_NAME(CL_INVALID_EVENT_WAIT_LIST);
        CLUMEN_NAME(CL_INVALID_EVENT);
        CLUMEN_NAME(CL_INVALID_OPERATION);
        CLUMEN_NAME(CL_INVALID_GL_OBJECT);
        CLUMEN_NAME(CL_INVALID_BUFFER_SIZE);
        CLUMEN_NAME(CL_INVALID_MIP_LEVEL);
        CLUMEN_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
        CLUMEN_NAME(CL_INVALID_PROPERTY);
        CLUMEN_NAME(CL_INVALID_IMAGE_DESCRIPTOR);
        CLUMEN_NAME(CL_INVALID_COMPILER_OPTIONS);
        CLUMEN_NAME(CL_INVALID_LINKER_OPTIONS);
        CLUMEN_NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
        CLUMEN_NAME(CL_PLATFORM_NOT_FOUND_KHR);
        default:
            return formatted("OpenCL error {}", status);
    }
#undef CLUMEN_NAME
}

void check_cl(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) fail(ErrorCode::Device, "{} failed: {}", action, cl_error_name(status));
}

void CLEvent::wait() const {
    check_cl(outcome(), "a command on the device");
}

cl_int CLEvent::outcome() const noexcept {
    cl_event event = native();
    if (!event) return CL_SUCCESS;
    const cl_int waited = clWaitForEvents(1, &event);
    // The command's own status says more than CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.
    cl_int status = CL_SUCCESS;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status < 0 ? status : waited;
}

bool CLEvent::complete() const {
    if (!native()) return true;
    const auto status = query<cl_int>(clGetEventInfo, native(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) check_cl(status, "a command on the device");
    return status == CL_COMPLETE;
}

double CLEvent::milliseconds() const {
    const auto start = query<cl_ulong>(clGetEventProfilingInfo, native(), CL_PROFILING_COMMAND_START);
    const auto end = query<cl_ulong>(clGetEventProfilingInfo, native(), CL_PROFILING_COMMAND_END);
    return static_cast<double>(end - start) * 1e-6;
}

}  // namespace clumen
