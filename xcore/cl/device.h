#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clumen/base/ref.h>
#include <clumen/cl/handle.h>

namespace clumen {

enum class DeviceType { Gpu, Cpu, Other };

/// What a device says of itself. Plain data, so that plans can be made for a device that is not present.
struct CLUMEN_API DeviceInfo {
    std::string name;
    std::string vendor;
    std::string platform;
    std::string version;
    std::string driver;
    std::string platform_version;
    std::vector<std::string> extensions;
    DeviceType type = DeviceType::Other;
    int compute_units = 1;
    int clock_mhz = 0;
    int float_vector_width = 1;
    bool unified_memory = false;  ///< The device works on the host's memory, so frames need no copy.
    uint64_t memory_bytes = 0;
    uint64_t max_allocation_bytes = 0;
    uint64_t local_memory_bytes = 0;
    size_t max_group_size = 1;
    size_t max_argument_bytes = 1024;
    /// Such as "SPIR-V_1.0 SPIR-V_1.1". Empty if the device takes none.
    std::string intermediate_languages;

    bool has_extension(std::string_view extension) const;
};

class CLUMEN_API CLDevice : public RefCounted {
public:
    explicit CLDevice(cl_device_id native);

    /// Every device of every platform. Throws, naming what to install, if there is none.
    static std::vector<Ref<CLDevice>> all();

    /// `choice` is `gpu`, `cpu`, an index into `all()` or part of a device's or platform's name. Empty means
    /// `CLUMEN_DEVICE`, or else the best GPU, or else the CPU.
    static Ref<CLDevice> select(std::string_view choice = {});

    const DeviceInfo& info() const noexcept { return info_; }
    cl_device_id native() const noexcept { return native_.native(); }
    cl_platform_id platform() const noexcept { return platform_; }

private:
    CLHandle<cl_device_id, clRetainDevice, clReleaseDevice> native_;
    cl_platform_id platform_;
    DeviceInfo info_;
};

}  // namespace clumen
