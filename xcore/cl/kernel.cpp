#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/kernel.h>
#include <clumen/cl/reflection.h>

namespace clumen {
namespace {

using Kind = ArgumentInfo::Kind;

std::string_view noun(Kind kind) {
    constexpr std::array nouns{"anything", "a value", "a buffer", "local memory", "an image", "a sampler"};
    return nouns.at(static_cast<size_t>(kind));
}

}  // namespace

CLKernel::CLKernel(Ref<CLProgram> program, std::string entry_point)
    : program_(std::move(program)), name_(std::move(entry_point)), info_(program_->kernel(name_)) {
    cl_int status = CL_SUCCESS;
    native_ = decltype(native_)(clCreateKernel(program_->native(), name_.c_str(), &status));
    check_cl(status, format("creating kernel '{}'", name_));
    for (const ArgumentInfo& argument : info_.arguments) {
        const auto number = number_type(argument.type);
        // The host has no type for a half but a 16-bit integer.
        const bool comparable = number && argument.type != "half";
        slots_.push_back(
            {.floating = comparable && number->floating, .integer = comparable && !number->floating});
    }
}

unsigned CLKernel::argument_index(std::string_view name) const {
    const auto& arguments = info_.arguments;
    if (std::ranges::count(arguments, Kind::Unknown, &ArgumentInfo::kind) > 0)
        fail(ErrorCode::Unsupported,
             "the driver does not name the arguments of kernel '{}'; set them by index", name_);
    if (const auto found = std::ranges::find(arguments, name, &ArgumentInfo::name); found != arguments.end())
        return found - arguments.begin();
    std::vector<std::string> names(arguments.size());
    std::ranges::transform(arguments, names.begin(), &ArgumentInfo::name);
    fail(ErrorCode::InvalidArgument, "kernel '{}' has no argument '{}'; {}", name_, name,
         names.empty() ? "it takes none" : suggest(name, names));
}

std::string CLKernel::describe(unsigned index) const {
    const ArgumentInfo& argument = info_.arguments[index];
    if (argument.kind == Kind::Unknown) return format("argument {} of kernel '{}'", index, name_);
    return format("argument {} ({} {}) of kernel '{}'", index, argument.type, argument.name, name_);
}

void CLKernel::check_number(unsigned index, bool floating) const {
    if (index < slots_.size() && (floating ? slots_[index].integer : slots_[index].floating))
        fail(ErrorCode::InvalidArgument, "{} cannot take {}", describe(index),
             floating ? "a floating-point number" : "an integer");
}

void CLKernel::assign(unsigned index, Kind kind, const void* data, size_t size) {
    if (index >= slots_.size())
        fail(ErrorCode::InvalidArgument, "kernel '{}' has no argument {}: it takes {}", name_, index,
             slots_.size());
    const ArgumentInfo& argument = info_.arguments[index];
    if (argument.kind != kind && argument.kind != Kind::Unknown)
        fail(ErrorCode::InvalidArgument, "{} takes {}, not {}", describe(index), noun(argument.kind),
             noun(kind));
    if (argument.bytes != 0 && argument.bytes != size)
        fail(ErrorCode::InvalidArgument, "{} takes {} bytes, not {}", describe(index), argument.bytes, size);
    if (const cl_int status = clSetKernelArg(native(), index, size, data); status != CL_SUCCESS)
        check_cl(status, "setting " + describe(index));
    slots_[index].set = true;
}

void CLKernel::set_argument_bytes(unsigned index, const void* data, size_t size) {
    assign(index, Kind::ByValue, data, size);
}

void CLKernel::set_argument(unsigned index, cl_mem buffer_or_image) {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    if (buffer_or_image)
        check_cl(clGetMemObjectInfo(buffer_or_image, CL_MEM_TYPE, sizeof type, &type, nullptr),
                 "looking at a kernel's buffer");
    assign(index, type == CL_MEM_OBJECT_BUFFER ? Kind::Buffer : Kind::Image, &buffer_or_image,
           sizeof(cl_mem));
    slots_[index].memory = buffer_or_image;
}

void CLKernel::set_argument(unsigned index, cl_sampler sampler) {
    assign(index, Kind::Sampler, &sampler, sizeof(cl_sampler));
}

void CLKernel::set_argument(unsigned index, LocalMemory memory) {
    const DeviceInfo& device = program_->device()->info();
    if (memory.bytes > device.local_memory_bytes)
        fail(ErrorCode::Unsupported, "kernel '{}' is given {} bytes of local memory, but {} has {}", name_,
             memory.bytes, device.name, device.local_memory_bytes);
    assign(index, Kind::Local, nullptr, memory.bytes);
}

}  // namespace clumen
