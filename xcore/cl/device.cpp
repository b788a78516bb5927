#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <clumen/base/text.h>
#include <clumen/cl/device.h>
#include <clumen/cl/device_choice.h>
#include <clumen/cl/query.h>

namespace clumen {
namespace {

DeviceType type_of(cl_device_type bits) {
    if (bits & CL_DEVICE_TYPE_GPU) return DeviceType::Gpu;
    return bits & CL_DEVICE_TYPE_CPU ? DeviceType::Cpu : DeviceType::Other;
}

DeviceInfo describe(cl_device_id device, cl_platform_id platform) {
    const auto text = [&](cl_device_info key) { return query_text(clGetDeviceInfo, device, key); };
    const auto count = [&](cl_device_info key) {
        return static_cast<int>(query<cl_uint>(clGetDeviceInfo, device, key));
    };
    const auto bytes = [&](cl_device_info key) { return query<cl_ulong>(clGetDeviceInfo, device, key); };
    DeviceInfo info{
        .name = text(CL_DEVICE_NAME),
        .vendor = text(CL_DEVICE_VENDOR),
        .platform = query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
        .version = text(CL_DEVICE_VERSION),
        .driver = text(CL_DRIVER_VERSION),
        .platform_version = query_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
        .extensions = split(text(CL_DEVICE_EXTENSIONS), ' '),
        .type = type_of(query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE)),
        .compute_units = count(CL_DEVICE_MAX_COMPUTE_UNITS),
        .clock_mhz = count(CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .float_vector_width = count(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        .unified_memory = count(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
        .memory_bytes = bytes(CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_allocation_bytes = bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_memory_bytes = bytes(CL_DEVICE_LOCAL_MEM_SIZE),
        .max_group_size = query<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .max_argument_bytes = query<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_PARAMETER_SIZE),
    };
    std::erase(info.extensions, "");
    // OpenCL 2.1's CL_DEVICE_IL_VERSION, which older drivers refuse unless they have cl_khr_il_program.
    constexpr cl_device_info il_version = 0x105B;
    if (size_t size = 0; clGetDeviceInfo(device, il_version, 0, nullptr, &size) == CL_SUCCESS)
        info.intermediate_languages = text(il_version);
    return info;
}

/// A platform whose hardware is absent reports an error rather than no devices; both give an empty list.
/// So does one that is short of resources, which must not hide the others, but that is left in `trouble`.
template <typename T, typename Lister>
std::vector<T> list_ids(Lister list, cl_int& trouble) {
    cl_uint count = 0;
    const cl_int status = list(0, nullptr, &count);
    if (status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES) trouble = status;
    if (status != CL_SUCCESS || count == 0) return {};
    std::vector<T> ids(count);
    check_cl(list(count, ids.data(), nullptr), "listing OpenCL devices");
    return ids;
}

}  // namespace

bool DeviceInfo::has_extension(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

CLDevice::CLDevice(cl_device_id native)
    : native_(decltype(native_)::retain(native)),
      platform_(query<cl_platform_id>(clGetDeviceInfo, native, CL_DEVICE_PLATFORM)),
      info_(describe(native, platform_)) {}

std::vector<Ref<CLDevice>> CLDevice::all() {
    // PoCL reports no devices to a thread that asks while another is still setting them up.
    static std::mutex first_use;
    const std::scoped_lock lock(first_use);

    cl_int trouble = CL_SUCCESS;
    const auto platforms = list_ids<cl_platform_id>(clGetPlatformIDs, trouble);
    std::vector<Ref<CLDevice>> devices;
    for (cl_platform_id platform : platforms) {
        const auto list = [&](cl_uint size, cl_device_id* ids, cl_uint* count) {
            return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, size, ids, count);
        };
        for (cl_device_id id : list_ids<cl_device_id>(list, trouble))
            devices.push_back(make_ref<CLDevice>(id));
    }
    if (devices.empty()) check_cl(trouble, "listing OpenCL devices");
    if (devices.empty())
        fail(ErrorCode::NoDevice,
             "no OpenCL {} found; install your GPU's OpenCL driver, or pocl-opencl-icd to run on the CPU",
             platforms.empty() ? "platform" : "device");
    return devices;
}

Ref<CLDevice> CLDevice::select(std::string_view choice) {
    const char* preferred = std::getenv("CLUMEN_DEVICE");
    if (choice.empty() && preferred) choice = preferred;
    const auto devices = all();
    std::vector<DeviceInfo> infos;
    infos.reserve(devices.size());
    for (const auto& device : devices) infos.push_back(device->info());
    return devices[choose_device(infos, choice)];
}

}  // namespace clumen
