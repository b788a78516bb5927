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

    /// The program for this source: the one already loaded, else from the disk cache, else compiled.
    Ref<CLProgram> program(const std::string& source, const std::string& options = {});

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

    CLContext(Ref<CLDevice> device, ProgramCache cache);
    ~CLContext() override;

    std::unique_ptr<State> state_;
};

}  // namespace clumen
