// What `BuildOptions` come to for a compiler. Both throw if `device` cannot do what is asked.
#pragma once

#include <clumen/cl/build_options.h>
#include <clumen/cl/device.h>

namespace clumen {

/// The OpenCL C that goes before the source. Defines go here because drivers differ on quotes and spaces in
/// their command lines.
std::string preamble_of(const BuildOptions& options, const DeviceInfo& device);
std::string command_line_of(const BuildOptions& options, const DeviceInfo& device);

}  // namespace clumen
