#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <clumen/cl/command_queue.h>
#include <clumen/cl/program_cache.h>

namespace clumen {

/// One device, its queues and its programs. Thread-safe. What a context makes retains only the native
/// `cl_context`, so objects may be dropped in any order, and the last one frees everything.
class CLUMEN_API CLContext : public RefCounted {
public:
    /// `device` is a choice as `CLDevice::select` takes it.
    static Ref<CLContext> create(std::string_view device = {});
    static Ref<CLContext> create(Ref<CLDevice> device, ProgramCache cache = ProgramCache());

    /// Shares the caller's context, so that its buffers and events work in pipelines. `queue`, if given,
    /// becomes the default queue. Both are retained, so the caller may release its own references at any
    /// time.
    static Ref<CLContext> adopt(cl_context context, cl_device_id device, cl_command_queue queue = nullptr,
                                ProgramCache cache = ProgramCache());

    /// The program for this source: the one already loaded, else from the disk cache, else compiled.
    Ref<CLProgram> program(const std::string& source, const std::string& options = {});

    /// What tuning found for this device and driver, as text under a key of any length. It is kept in memory
    /// and beside the cached programs. `remember` returns the file, or throws if a cache is on and cannot be
    /// written.
    std::filesystem::path remember(std::string_view key, const std::string& text);
    std::optional<std::string> recall(std::string_view key);

    Ref<CLCommandQueue> create_queue(bool profiling = false) const;

    /// Refuses, calling it `purpose`, a buffer past the device's allocation limit.
    CLBuffer create_buffer(size_t bytes, std::string_view purpose, cl_mem_flags flags = CL_MEM_READ_WRITE,
                           void* host = nullptr) const;

    const Ref<CLDevice>& device() const noexcept;
    /// The default queue.
    const Ref<CLCommandQueue>& queue() const noexcept;
    cl_context native() const noexcept;

private:
    struct State;

    CLContext(Ref<CLDevice> device, ProgramCache cache, CLNativeContext native, cl_command_queue queue);
    ~CLContext() override;

    std::unique_ptr<State> state_;
};

}  // namespace clumen
