#include <algorithm>
#include <tuple>

#include <clumen/base/text.h>
#include <clumen/cl/device_choice.h>

namespace clumen {
namespace {

/// GPUs first, discrete before integrated, then by a rough measure of throughput.
auto rank(const DeviceInfo& device) {
    const bool gpu = device.type == DeviceType::Gpu;
    return std::tuple(gpu, device.type == DeviceType::Cpu, gpu && !device.unified_memory,
                      int64_t{device.compute_units} * std::max(device.clock_mhz, 1));
}

bool matches(const DeviceInfo& device, size_t index, const std::string& choice) {
    if (choice == "gpu") return device.type == DeviceType::Gpu;
    if (choice == "cpu") return device.type == DeviceType::Cpu;
    // Longer numbers are parts of names, such as 4090.
    if (choice.size() <= 2 && parse_number(choice)) return choice == std::to_string(index);
    return lowercase(formatted("{}\n{}\n{}", device.name, device.platform, device.version)).find(choice) !=
           std::string::npos;
}

}  // namespace

size_t choose_device(std::span<const DeviceInfo> devices, std::string_view choice) {
    const std::string wanted = lowercase(trim(choice));
    std::optional<size_t> best;
    std::vector<std::string> listed;
    for (size_t index = 0; index < devices.size(); ++index) {
        listed.push_back(formatted("{} ({})", index, devices[index].name));
        if (matches(devices[index], index, wanted) && (!best || rank(devices[index]) > rank(devices[*best])))
            best = index;
    }
    if (!best)
        fail(ErrorCode::NoDevice, "no OpenCL device matches '{}'; the devices are {}", choice,
             join(listed, ", "));
    return *best;
}

}  // namespace clumen
