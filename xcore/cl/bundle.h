// What clumen stores of compiled programs. A cache entry and a program's binary are bundles of one program.
//
// A bundle is the payload of a binary container, whose version covers this layout. Numbers are 64 bits,
// little-endian; a text or a list starts with its length.
//
//   5 texts    device, device version, driver version, platform, platform version
//   programs   key, compiler flags, kernels, the driver's binary
//     kernel     name, 3 numbers of the required group, arguments
//     argument   name, type, kind, bytes, address space
//   tunings    key, text: autotune's results
#pragma once

#include <map>
#include <span>

#include <clumen/cl/device.h>
#include <clumen/cl/kernel_info.h>

namespace clumen {

struct StoredProgram {
    /// As `cache_key` gives it. Empty for a program that was saved by itself.
    std::string key;
    std::string flags;
    std::vector<KernelInfo> kernels;
    std::string driver_binary;
};

struct Bundle {
    std::vector<StoredProgram> programs;
    std::map<std::string, std::string> tunings;
};

std::vector<uint8_t> write_bundle(const Bundle& bundle, const DeviceInfo& device);

/// Throws `BadData` for damage, and `Unsupported`, naming both, for another device or driver.
Bundle read_bundle(std::span<const uint8_t> container, const DeviceInfo& device);

}  // namespace clumen
