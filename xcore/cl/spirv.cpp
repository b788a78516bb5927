#include <cstring>

#include <clumen/base/text.h>
#include <clumen/cl/spirv.h>

#ifndef CL_VERSION_2_1
/// Weak, so that libclumen still loads beside an OpenCL 1.2 library.
extern "C" __attribute__((weak, visibility("default"))) cl_program clCreateProgramWithIL(cl_context,
                                                                                         const void*, size_t,
                                                                                         cl_int*);
#endif

namespace clumen {
namespace {

constexpr uint32_t spirv_magic = 0x07230203;
constexpr size_t header_words = 5;

uint32_t raw_word(std::span<const uint8_t> module, size_t index) {
    uint32_t value = 0;
    std::memcpy(&value, &module[4 * index], sizeof value);
    return value;
}

uint32_t word(std::span<const uint8_t> module, size_t index) {
    const uint32_t value = raw_word(module, index);
    return raw_word(module, 0) == spirv_magic ? value : __builtin_bswap32(value);
}

/// Each instruction starts with its length in words, and the last must end with the module.
bool is_whole(std::span<const uint8_t> module) {
    size_t next = header_words;
    while (4 * (next + 1) <= module.size() && word(module, next) >> 16 != 0) next += word(module, next) >> 16;
    return next > header_words && 4 * next == module.size();
}

}  // namespace

bool is_spirv(std::span<const uint8_t> bytes) {
    return bytes.size() >= 4 && word(bytes, 0) == spirv_magic;
}

cl_program create_spirv_program(cl_context context, const CLDevice& device, std::span<const uint8_t> module) {
    const DeviceInfo& info = device.info();
    if (!is_spirv(module)) fail(ErrorCode::BadData, "this is not a SPIR-V module");
    if (!is_whole(module)) fail(ErrorCode::BadData, "the SPIR-V module is cut short or damaged");

    auto* create = &clCreateProgramWithIL;
    if (info.has_extension("cl_khr_il_program"))
        if (void* found =
                clGetExtensionFunctionAddressForPlatform(device.platform(), "clCreateProgramWithILKHR"))
            create = reinterpret_cast<decltype(create)>(found);
    if (!create || info.intermediate_languages.find("SPIR-V") == std::string::npos)
        fail(ErrorCode::Unsupported, "{} takes no SPIR-V; give it OpenCL C, or choose another device",
             info.name);

    cl_int status = CL_SUCCESS;
    cl_program program = create(context, module.data(), module.size(), &status);
    const uint32_t version = word(module, 1);
    check_cl(status, formatted("loading SPIR-V {}.{} on {}, which takes {},", version >> 16 & 0xFF,
                               version >> 8 & 0xFF, info.name, info.intermediate_languages));
    return program;
}

}  // namespace clumen
