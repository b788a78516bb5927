#pragma once

#include <span>

#include <clumen/cl/device.h>

namespace clumen {

/// Whether `bytes` start as a SPIR-V module does, in either byte order.
bool is_spirv(std::span<const uint8_t> bytes);

/// An unbuilt program, which the caller owns. Throws, saying why, if the device cannot take the module.
cl_program create_spirv_program(cl_context context, const CLDevice& device, std::span<const uint8_t> module);

}  // namespace clumen
