// Asks a driver about a program's kernels. Most tell only of one built from source.
#pragma once

#include <optional>

#include <clumen/cl/handle.h>
#include <clumen/cl/kernel_info.h>

namespace clumen {

/// Sorted by name.
std::vector<KernelInfo> reflect_kernels(cl_program program, cl_device_id device);

struct NumberType {
    size_t bytes;
    bool floating;
    size_t element_bytes = bytes;
};

/// For the names of OpenCL's scalars and vectors.
std::optional<NumberType> number_type(std::string_view name);

/// OpenCL has no query for the size of a structure, but it has one for a kernel's required group size. So
/// this gives kernels, to be built after the source, that require groups of the sizes that `kernels` lack.
std::string measuring_kernels(const std::vector<KernelInfo>& kernels);
/// Fills those sizes in, from the reflection of that second program.
void take_measurements(std::vector<KernelInfo>& kernels, const std::vector<KernelInfo>& measuring);

}  // namespace clumen
