#include <algorithm>

#include <clumen/base/files.h>
#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/context.h>
#include <clumen/cl/program_store.h>
#include <clumen/cl/query.h>
#include <clumen/cl/source_text.h>
#include <clumen/cl/spirv.h>

namespace clumen {
namespace {

void CL_CALLBACK log_driver_error(const char* message, const void*, size_t, void*) noexcept {
    try {
        log(LogLevel::Error, formatted("the OpenCL driver says: {}", message));
    } catch (...) {  // Nothing may unwind into the driver, and there is nowhere left to report to.
    }
}

CLNativeContext create_native(const CLDevice& device) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0};
    cl_device_id id = device.native();
    cl_int status = CL_SUCCESS;
    CLNativeContext context(clCreateContext(properties.data(), 1, &id, log_driver_error, nullptr, &status));
    check_cl(status, formatted("creating a context on {}", device.info().name));
    return context;
}

std::vector<uint8_t> read_bytes(const std::filesystem::path& file) {
    const std::string contents = read_file(file);
    return {contents.begin(), contents.end()};
}

/// Puts the file's name before what `work` throws.
template <typename Work>
auto about_file(const std::filesystem::path& file, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", file.string(), error.what());
    }
}

}  // namespace

struct CLContext::State {
    Ref<CLDevice> device;
    Diagnostics diagnostics;
    CLNativeContext native;
    ProgramStore programs;
    Ref<CLCommandQueue> queue;
};

CLContext::CLContext(Ref<CLDevice> device, ProgramCache cache, Diagnostics diagnostics,
                     const CLNativeContext& native, cl_command_queue queue) {
    const Ref<Trace> trace = diagnostics.trace;
    // NOLINTNEXTLINE(modernize-make-unique): the store cannot be moved, so it is made in place.
    state_.reset(
        new State{device, std::move(diagnostics), native, {native, device, std::move(cache), trace}});
    state_->queue =
        queue ? make_ref<CLCommandQueue>(queue, state_->diagnostics) : create_queue(false, "default queue");
}

CLContext::~CLContext() = default;

Ref<CLContext> CLContext::create(std::string_view device) {
    return create(CLDevice::select(device));
}

Ref<CLContext> CLContext::create(Ref<CLDevice> device, ProgramCache cache, Diagnostics diagnostics) {
    const CLNativeContext native = create_native(*device);
    return Ref<CLContext>(
        new CLContext(std::move(device), std::move(cache), std::move(diagnostics), native, nullptr));
}

Ref<CLContext> CLContext::adopt(cl_context context, cl_device_id device, cl_command_queue queue,
                                ProgramCache cache, Diagnostics diagnostics) {
    if (!context || !device)
        fail(ErrorCode::InvalidArgument, "adopting takes a context and one of its devices");
    const auto count = query<cl_uint>(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES);
    const auto devices = query_list<cl_device_id>(count, clGetContextInfo, context, CL_CONTEXT_DEVICES);
    if (std::ranges::count(devices, device) == 0)
        fail(ErrorCode::InvalidArgument, "the device is not one of the adopted context's");
    if (queue && (query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != context ||
                  query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != device))
        fail(ErrorCode::InvalidArgument,
             "the queue belongs to another context or device than the adopted ones");
    return Ref<CLContext>(new CLContext(make_ref<CLDevice>(device), std::move(cache), std::move(diagnostics),
                                        CLNativeContext::retain(context), queue));
}

Ref<CLProgram> CLContext::program(const std::string& source, const BuildOptions& options) {
    return state_->programs.from_source(source, options);
}

Ref<CLProgram> CLContext::program(const std::string& source, const std::string& flags) {
    return program(source, BuildOptions{.flags = flags});
}

Ref<CLProgram> CLContext::load_program(const std::filesystem::path& file, const BuildOptions& options) {
    const std::vector<uint8_t> bytes = read_bytes(file);
    const bool is_binary = is_binary_container(bytes);
    if (is_binary || is_spirv(bytes)) {
        if (options != BuildOptions{.flags = is_binary ? "" : options.flags,
                                    .measure_arguments = options.measure_arguments})
            fail(ErrorCode::InvalidArgument,
                 "{} is already compiled, so defines and build options cannot change it; give them to its "
                 "compiler",
                 file.string());
        return about_file(file, [&] {
            return is_binary ? CLProgram::from_binary(native(), device(), bytes)
                             : state_->programs.from_spirv(bytes, options.flags);
        });
    }
    SourceText text;
    text.add_file({file.string(), {bytes.begin(), bytes.end()}});
    return program(text.text(), options);
}

std::vector<uint8_t> CLContext::export_programs() {
    return state_->programs.export_all();
}

void CLContext::import_programs(std::span<const uint8_t> exported) {
    state_->programs.import(exported);
}

void CLContext::import_programs(const std::filesystem::path& file) {
    const std::vector<uint8_t> bytes = read_bytes(file);
    about_file(file, [&] { import_programs(bytes); });
}

ProgramStore& ProgramStore::of(CLContext& context) {
    return context.state_->programs;
}

Ref<CLCommandQueue> CLContext::create_queue(bool profiling, std::string name) const {
    return make_ref<CLCommandQueue>(native(), *device(), profiling, state_->diagnostics, std::move(name));
}

CLBuffer CLContext::create_buffer(size_t bytes, std::string_view purpose, cl_mem_flags flags,
                                  void* host) const {
    const DeviceInfo& info = device()->info();
    if (bytes > info.max_allocation_bytes)
        fail(ErrorCode::Unsupported, "{} takes {} bytes, past the allocation limit of {} on {}", purpose,
             bytes, info.max_allocation_bytes, info.name);
    cl_int status = CL_SUCCESS;
    CLBuffer buffer(clCreateBuffer(native(), flags, bytes, host, &status));
    if (status != CL_SUCCESS) check_cl(status, formatted("allocating {} bytes for {}", bytes, purpose));
    return buffer;
}

const Ref<CLDevice>& CLContext::device() const noexcept {
    return state_->device;
}

const Ref<CLCommandQueue>& CLContext::queue() const noexcept {
    return state_->queue;
}

cl_context CLContext::native() const noexcept {
    return state_->native.native();
}

}  // namespace clumen
