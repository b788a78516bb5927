#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/kernel.h>
#include <clumen/cl/query.h>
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
    check_cl(status, formatted("creating kernel '{}'", name_));
    context_ = query<cl_context>(clGetKernelInfo, native(), CL_KERNEL_CONTEXT);
    for (const ArgumentInfo& argument : info_.arguments) {
        const auto number = number_type(argument.type);
        // The host has no type for a half but a 16-bit integer.
        const bool comparable = number && !argument.type.starts_with("half");
        slots_.push_back({.floating = comparable && number->floating,
                          .integer = comparable && !number->floating,
                          .element_bytes = number ? number->element_bytes : 0});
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
    if (argument.kind == Kind::Unknown) return formatted("argument {} of kernel '{}'", index, name_);
    return formatted("argument {} ({} {}) of kernel '{}'", index, argument.type, argument.name, name_);
}

void CLKernel::check_numbers(unsigned index, bool floating, size_t element_bytes, size_t size) const {
    if (index >= slots_.size()) return;
    const Slot& slot = slots_[index];
    if (floating ? slot.integer : slot.floating)
        fail(ErrorCode::InvalidArgument, "{} cannot take {}", describe(index),
             floating ? "a floating-point number" : "an integer");
    // `assign` has the better words for a wrong size.
    if (slot.element_bytes != 0 && slot.element_bytes != element_bytes &&
        size == info_.arguments[index].bytes)
        fail(ErrorCode::InvalidArgument, "{} takes numbers of {} bytes, not {}", describe(index),
             slot.element_bytes, element_bytes);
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
    Slot& slot = slots_[index];
    slot.set = true;
    slot.dropped = false;
    slot.memory = {};
}

void CLKernel::set_argument_bytes(unsigned index, const void* data, size_t size) {
    assign(index, Kind::ByValue, data, size);
}

void CLKernel::set_argument(unsigned index, cl_mem buffer_or_image) {
    CLBuffer held = CLBuffer::retain(buffer_or_image);
    if (held && query<cl_context>(clGetMemObjectInfo, buffer_or_image, CL_MEM_CONTEXT) != context_)
        fail(ErrorCode::InvalidArgument, "kernel '{}' is given memory of another context as argument {}",
             name_, index);
    const bool is_image = held && query<cl_mem_object_type>(clGetMemObjectInfo, buffer_or_image,
                                                            CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
    assign(index, is_image ? Kind::Image : Kind::Buffer, &buffer_or_image, sizeof(cl_mem));
    slots_[index].memory = std::move(held);
}

void CLKernel::drop_buffer(const CLBuffer& buffer) noexcept {
    for (Slot& slot : slots_) {
        if (!buffer || slot.memory.native() != buffer.native()) continue;
        slot.memory = {};
        slot.dropped = true;
    }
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
