#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/context.h>
#include <clumen/cl/query.h>

namespace clumen {
namespace {

void CL_CALLBACK log_driver_error(const char* message, const void*, size_t, void*) noexcept {
    try {
        log(LogLevel::Error, format("the OpenCL driver says: {}", message));
    } catch (...) {  // Nothing may unwind into the driver, and there is nowhere left to report to.
    }
}

CLNativeContext create_native(const CLDevice& device) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0};
    cl_device_id id = device.native();
    cl_int status = CL_SUCCESS;
    CLNativeContext context(clCreateContext(properties.data(), 1, &id, log_driver_error, nullptr, &status));
    check_cl(status, format("creating a context on {}", device.info().name));
    return context;
}

}  // namespace

struct CLContext::State {
    /// Each has its own lock, so that one thread's compile holds up only those that want the same program.
    struct Slot {
        std::mutex mutex;
        Ref<CLProgram> program;
    };

    Ref<CLDevice> device;
    ProgramCache cache;
    CLNativeContext native;
    Ref<CLCommandQueue> queue;
    std::mutex mutex;
    std::map<std::string, Slot> programs;
    std::map<std::string, std::string> tunings;

    Slot& slot(const std::string& key) {
        const std::scoped_lock lock(mutex);
        return programs[key];
    }

    Ref<CLProgram> load(const std::string& key, const std::string& options) const {
        const auto binary = cache.load(key);
        if (!binary) return nullptr;
        try {
            auto program = CLProgram::from_binary(native.native(), device, *binary, options);
            log(LogLevel::Debug, format("program {} came from the cache", key));
            return program;
        } catch (const Error& error) {
            log(LogLevel::Info, format("replacing cache entry {}: {}", key, error.what()));
            return nullptr;
        }
    }

    Ref<CLProgram> compile(const std::string& key, const std::string& source,
                           const std::string& options) const {
        const auto start = std::chrono::steady_clock::now();
        auto program = CLProgram::from_source(native.native(), device, source, options);
        try {
            if (!cache.directory().empty()) cache.store(key, program->binary());
        } catch (const Error& error) {
            log(LogLevel::Info, format("program {} is not cached: {}", key, error.what()));
        }
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        log(LogLevel::Info, format("compiled program {} in {:.2f} s", key, took.count()));
        return program;
    }
};

CLContext::CLContext(Ref<CLDevice> device, ProgramCache cache, CLNativeContext native, cl_command_queue queue)
    : state_(new State{std::move(device), std::move(cache), std::move(native)}) {
    state_->queue = queue ? make_ref<CLCommandQueue>(queue) : create_queue();
}

CLContext::~CLContext() = default;

Ref<CLContext> CLContext::create(std::string_view device) {
    return create(CLDevice::select(device));
}

Ref<CLContext> CLContext::create(Ref<CLDevice> device, ProgramCache cache) {
    CLNativeContext native = create_native(*device);
    return Ref<CLContext>(new CLContext(std::move(device), std::move(cache), std::move(native), nullptr));
}

Ref<CLContext> CLContext::adopt(cl_context context, cl_device_id device, cl_command_queue queue,
                                ProgramCache cache) {
    if (!context || !device)
        fail(ErrorCode::InvalidArgument, "adopting takes a context and one of its devices");
    std::vector<cl_device_id> devices(query<cl_uint>(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES));
    check_cl(clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                              devices.data(), nullptr),
             "listing a context's devices");
    if (std::ranges::count(devices, device) == 0)
        fail(ErrorCode::InvalidArgument, "the device is not one of the adopted context's");
    if (queue && (query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != context ||
                  query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != device))
        fail(ErrorCode::InvalidArgument,
             "the queue belongs to another context or device than the adopted ones");
    return Ref<CLContext>(
        new CLContext(make_ref<CLDevice>(device), std::move(cache), CLNativeContext::retain(context), queue));
}

std::filesystem::path CLContext::remember(std::string_view key, const std::string& text) {
    const std::string name = ProgramCache::key(device()->info(), key, {});
    const std::scoped_lock lock(state_->mutex);
    state_->tunings[name] = text;
    return state_->cache.store_tuning(name, text);
}

std::optional<std::string> CLContext::recall(std::string_view key) {
    const std::string name = ProgramCache::key(device()->info(), key, {});
    const std::scoped_lock lock(state_->mutex);
    if (const auto known = state_->tunings.find(name); known != state_->tunings.end()) return known->second;
    auto text = state_->cache.load_tuning(name);
    if (text) state_->tunings[name] = *text;
    return text;
}

Ref<CLProgram> CLContext::program(const std::string& source, const std::string& options) {
    const std::string key = ProgramCache::key(device()->info(), source, options);
    State::Slot& slot = state_->slot(key);
    const std::scoped_lock lock(slot.mutex);
    if (!slot.program) slot.program = state_->load(key, options);
    if (!slot.program) slot.program = state_->compile(key, source, options);
    return slot.program;
}

Ref<CLCommandQueue> CLContext::create_queue(bool profiling) const {
    return make_ref<CLCommandQueue>(native(), *device(), profiling);
}

CLBuffer CLContext::create_buffer(size_t bytes, std::string_view purpose, cl_mem_flags flags,
                                  void* host) const {
    const DeviceInfo& info = device()->info();
    if (bytes > info.max_allocation_bytes)
        fail(ErrorCode::Unsupported, "{} takes {} bytes, past the allocation limit of {} on {}", purpose,
             bytes, info.max_allocation_bytes, info.name);
    cl_int status = CL_SUCCESS;
    CLBuffer buffer(clCreateBuffer(native(), flags, bytes, host, &status));
    if (status != CL_SUCCESS) check_cl(status, format("allocating {} bytes for {}", bytes, purpose));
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
