#pragma once

#include <span>
#include <string_view>

#include <clumen/cl/device.h>

namespace clumen {

/// The index of the device that `choice` means; see `CLDevice::select`.
size_t choose_device(std::span<const DeviceInfo> devices, std::string_view choice);

}  // namespace clumen
