#pragma once

#include <clumen/cl/device.h>

namespace clumen {

/// Whether kernels must fill a processor's vectors themselves. A CPU that reports none, as Mesa's does, has a
/// driver that runs work-items side by side in them, and so wants a GPU's kernels.
inline bool is_vector_cpu(const DeviceInfo& device) {
    return device.type == DeviceType::Cpu && device.float_vector_width > 1;
}

}  // namespace clumen
