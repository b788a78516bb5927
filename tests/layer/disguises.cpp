#include <algorithm>
#include <sstream>

#include "tests/layer/hook.h"

namespace clumen::test {
namespace {

const Disguise& disguise() {
    return clumen_layer_state()->disguise;
}

std::string extensions_of(cl_device_id device) {
    std::string real(1 << 16, '\0');
    below.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, real.size(), real.data(), nullptr);
    std::istringstream words(real.substr(0, real.find('\0')));
    std::string shown;
    for (std::string word; words >> word;)
        if (std::ranges::count(disguise().hidden_extensions, word) == 0) shown += word + ' ';
    for (const std::string& word : disguise().added_extensions) shown += word + ' ';
    return shown;
}

cl_int get_device_info(cl_device_id device, cl_device_info key, size_t room, void* value, size_t* size) {
    const auto say = [&](const std::string& text) {
        return answer(*text.c_str(), room, value, size, text.size() + 1);
    };
    if (const auto text = disguise().device_texts.find(key); text != disguise().device_texts.end())
        return say(text->second);
    if (key == CL_DEVICE_EXTENSIONS) return say(extensions_of(device));
    if (key == CL_DEVICE_TYPE && disguise().gpu)
        return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, room, value, size);
    if (key == CL_DEVICE_TYPE && disguise().cpu)
        return answer(cl_device_type{CL_DEVICE_TYPE_CPU}, room, value, size);
    if (key == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && disguise().cpu)
        return answer(cl_uint{8}, room, value, size);
    if (key == CL_DEVICE_HOST_UNIFIED_MEMORY && disguise().discrete)
        return answer(cl_bool{CL_FALSE}, room, value, size);
    return below.clGetDeviceInfo(device, key, room, value, size);
}

cl_program create_from_source(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                              cl_int* status) {
    std::stringstream whole;
    for (cl_uint i = 0; i < count; ++i)
        whole << (lengths && lengths[i] ? std::string_view(texts[i], lengths[i]) : texts[i]);
    std::string stripped;
    int number = 1;
    for (std::string line; std::getline(whole, line);) {
        ++number;
        stripped +=
            (line.starts_with("#line ") ? "#line " + std::to_string(number) + " \"<kernel>\"" : line) + '\n';
        if (!line.starts_with("#line ") || !line.ends_with('"')) continue;
        const size_t start = line.find('"') + 1;
        const std::scoped_lock lock(clumen_layer_state()->mutex);
        clumen_layer_state()->source_files.insert(line.substr(start, line.size() - start - 1));
    }
    if (!disguise().ignores_line_directives)
        return below.clCreateProgramWithSource(context, count, texts, lengths, status);
    const char* text = stripped.c_str();
    return below.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_program create_from_il(cl_context context, const void* module, size_t size, cl_int* status) {
    if (!disguise().source_for_il) return below.clCreateProgramWithIL(context, module, size, status);
    const char* text = disguise().source_for_il->c_str();
    return below.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

/// The extension's entry point does not pass through the table, so it counts for itself.
cl_program create_from_il_extension(cl_context context, const void* module, size_t size, cl_int* status) {
    count_call("clCreateProgramWithILKHR");
    count_reference("program", 1);
    return create_from_il(context, module, size, status);
}

void* find_extension_function(cl_platform_id platform, const char* name) {
    if (disguise().source_for_il && name == std::string_view("clCreateProgramWithILKHR"))
        return reinterpret_cast<void*>(create_from_il_extension);
    return below.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info key, size_t room, void* value,
                         size_t* size) {
    cl_program program = nullptr;
    size_t source_bytes = 0;
    below.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
    below.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &source_bytes);
    if (disguise().forgets_arguments && source_bytes <= 1) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return below.clGetKernelArgInfo(kernel, index, key, room, value, size);
}

cl_int get_event_info(cl_event event, cl_event_info key, size_t room, void* value, size_t* size) {
    cl_command_type type = 0;
    below.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && type == CL_COMMAND_NDRANGE_KERNEL &&
        disguise().kernel_status != 0)
        return answer(disguise().kernel_status, room, value, size);
    return below.clGetEventInfo(event, key, room, value, size);
}

}  // namespace

void install_disguises(cl_icd_dispatch& table) {
    table.clGetDeviceInfo = get_device_info;
    table.clCreateProgramWithSource = create_from_source;
    table.clCreateProgramWithIL = create_from_il;
    table.clGetExtensionFunctionAddressForPlatform = find_extension_function;
    table.clGetKernelArgInfo = get_argument_info;
    table.clGetEventInfo = get_event_info;
}

}  // namespace clumen::test
