#include <algorithm>
#include <map>

#include <clumen/base/text.h>
#include <clumen/cl/query.h>
#include <clumen/cl/reflection.h>

namespace clumen {
namespace {

using Kind = ArgumentInfo::Kind;

Kind kind_of(cl_kernel_arg_address_qualifier space, std::string_view type) {
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return Kind::Local;
    if (type.ends_with('*')) return Kind::Buffer;
    if (type.starts_with("image") && type.ends_with("_t")) return Kind::Image;
    if (type == "sampler_t") return Kind::Sampler;
    return space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::ByValue : Kind::Buffer;
}

std::string address_space(cl_kernel_arg_address_qualifier space, Kind kind) {
    if (kind == Kind::Local) return "local";
    if (kind != Kind::Buffer) return {};
    return space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant" : "global";
}

ArgumentInfo reflect_argument(cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr) !=
        CL_SUCCESS)
        return {};
    ArgumentInfo argument{query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
                          query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    // PoCL renames the built-in functions with macros, which also catch an argument called `step` or
    // `length`.
    if (constexpr std::string_view prefix = "_cl_"; argument.name.starts_with(prefix))
        argument.name.erase(0, prefix.size());
    argument.kind = kind_of(space, argument.type);
    argument.space = address_space(space, argument.kind);
    if (const auto number = number_type(argument.type)) argument.bytes = number->bytes;
    return argument;
}

KernelInfo reflect_kernel(cl_program program, cl_device_id device, const std::string& name) {
    cl_int status = CL_SUCCESS;
    const CLHandle<cl_kernel, clRetainKernel, clReleaseKernel> kernel(
        clCreateKernel(program, name.c_str(), &status));
    check_cl(status, formatted("creating kernel '{}'", name));
    KernelInfo info{name};
    const auto count = query<cl_uint>(clGetKernelInfo, kernel.native(), CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index)
        info.arguments.push_back(reflect_argument(kernel.native(), index));
    info.required_group = query<std::array<size_t, 3>>(clGetKernelWorkGroupInfo, kernel.native(), device,
                                                       CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    return info;
}

/// The name of the kernel that measures each type of unknown size.
std::map<std::string, std::string> unmeasured_types(const std::vector<KernelInfo>& kernels) {
    std::map<std::string, std::string> types;
    for (const KernelInfo& kernel : kernels)
        for (const ArgumentInfo& argument : kernel.arguments)
            if (argument.kind == Kind::ByValue && argument.bytes == 0)
                types.emplace(argument.type, formatted("clumen_measure_{}", types.size()));
    return types;
}

}  // namespace

std::vector<KernelInfo> reflect_kernels(cl_program program, cl_device_id device) {
    if (query<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 0) return {};
    std::vector<std::string> names =
        split(query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';');
    std::erase(names, "");
    std::ranges::sort(names);
    std::vector<KernelInfo> kernels;
    kernels.reserve(names.size());
    for (const std::string& name : names) kernels.push_back(reflect_kernel(program, device, name));
    return kernels;
}

std::optional<NumberType> number_type(std::string_view name) {
    static const std::map<std::string_view, NumberType> scalars{
        {"char", {1, false}}, {"uchar", {1, false}}, {"short", {2, false}}, {"ushort", {2, false}},
        {"int", {4, false}},  {"uint", {4, false}},  {"long", {8, false}},  {"ulong", {8, false}},
        {"half", {2, true}},  {"float", {4, true}},  {"double", {8, true}}};
    // Three elements take the room of four.
    static const std::map<std::string_view, size_t> widths{{"", 1},  {"2", 2}, {"3", 4},
                                                           {"4", 4}, {"8", 8}, {"16", 16}};
    const size_t digits = std::min(name.find_first_of("123456789"), name.size());
    const auto scalar = scalars.find(name.substr(0, digits));
    const auto width = widths.find(name.substr(digits));
    if (scalar == scalars.end() || width == widths.end()) return std::nullopt;
    return NumberType{scalar->second.bytes * width->second, scalar->second.floating, scalar->second.bytes};
}

std::string measuring_kernels(const std::vector<KernelInfo>& kernels) {
    std::string text;
    for (const auto& [type, name] : unmeasured_types(kernels))
        text += formatted(
            "\n__kernel __attribute__((reqd_work_group_size(sizeof({}), 1, 1))) void {}(int unused) {{}}\n",
            type, name);
    return text;
}

void take_measurements(std::vector<KernelInfo>& kernels, const std::vector<KernelInfo>& measuring) {
    for (const auto& [type, name] : unmeasured_types(kernels)) {
        const auto found = std::ranges::find(measuring, name, &KernelInfo::name);
        if (found == measuring.end()) continue;
        for (KernelInfo& kernel : kernels)
            for (ArgumentInfo& argument : kernel.arguments)
                if (argument.type == type) argument.bytes = found->required_group[0];
    }
}

}  // namespace clumen
