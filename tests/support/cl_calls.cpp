#include "tests/support/cl_calls.h"

#include <clumen/cl/handle.h>

clumen::test::ClCalls clumen::test::cl_calls;

using clumen::test::cl_calls;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
extern "C" {

decltype(clCreateBuffer) __real_clCreateBuffer;
decltype(clFinish) __real_clFinish;
decltype(clBuildProgram) __real_clBuildProgram;

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                             cl_int* status) {
    ++cl_calls.buffers_created;
    return __real_clCreateBuffer(context, flags, size, host, status);
}

cl_int __wrap_clFinish(cl_command_queue queue) {
    ++cl_calls.queues_finished;
    return __real_clFinish(queue);
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                             const char* options, void (*notify)(cl_program, void*), void* data) {
    ++cl_calls.programs_built;
    return __real_clBuildProgram(program, count, devices, options, notify, data);
}
}
// NOLINTEND(bugprone-reserved-identifier)
