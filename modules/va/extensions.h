// The entry points of the OpenCL extensions that import memory. A driver may list one and lack the other.
#pragma once

#include <clumen/base/text.h>
#include <clumen/cl/device.h>

namespace clumen::interop {

/// Acquiring and releasing look the same in every extension.
using Handover = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

// Each constructor throws `Unsupported`, naming what the device lacks.

struct KhronosCalls {
    explicit KhronosCalls(const CLDevice& device);

    cl_mem (*create)(cl_context, const cl_ulong* properties, cl_mem_flags, size_t, void*, cl_int*);
    Handover acquire;
    Handover release;
};

struct ArmCalls {
    explicit ArmCalls(const CLDevice& device);

    cl_mem (*import)(cl_context, cl_mem_flags, const intptr_t* properties, void* fd, size_t, cl_int*);
};

/// Spelt without libva's types, so that a build without it can still say what a device offers.
struct IntelCalls {
    explicit IntelCalls(const CLDevice& device);

    cl_int (*devices)(cl_platform_id, cl_uint source, void* display, cl_uint set, cl_uint, cl_device_id*,
                      cl_uint*);
    cl_mem (*create)(cl_context, cl_mem_flags, unsigned* surface, cl_uint plane, cl_int*);
    Handover acquire;
    Handover release;
};

}  // namespace clumen::interop
