#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <clumen/cl/build_options.h>
#include <clumen/cl/command_queue.h>
#include <clumen/cl/program_cache.h>

namespace clumen {

/// One device, its queues and its programs. Thread-safe. What a context makes retains only the native
/// `cl_context`, so objects may be dropped in any order, and the last one frees everything.
class CLUMEN_API CLContext : public RefCounted {
public:
    /// `device` is a choice as `CLDevice::select` takes it.
    static Ref<CLContext> create(std::string_view device = {});
    static Ref<CLContext> create(Ref<CLDevice> device, ProgramCache cache = ProgramCache(),
                                 Diagnostics diagnostics = {});

    /// Shares the caller's context, so that its buffers and events work in pipelines. `queue`, if given,
    /// becomes the default queue. Both are retained, so the caller may release its own references at any
    /// time.
    static Ref<CLContext> adopt(cl_context context, cl_device_id device, cl_command_queue queue = nullptr,
                                ProgramCache cache = ProgramCache(), Diagnostics diagnostics = {});

    /// The program for this source: the one already loaded or imported, else from the disk cache, else
    /// compiled. The source may include clumen's own files; `SourceText` makes one of several files and their
    /// headers.
    Ref<CLProgram> program(const std::string& source, const BuildOptions& options = {});
    /// With the default options, and these for the compiler's command line.
    Ref<CLProgram> program(const std::string& source, const std::string& flags);
    /// From a file of OpenCL C, a SPIR-V module, which takes only `options.flags`, or a program's binary.
    Ref<CLProgram> load_program(const std::filesystem::path& file, const BuildOptions& options = {});

    /// Every program that this context has built, and every result of autotune that it has used. Prewarm
    /// first, so that the export holds what a driver compiles at the first launch.
    std::vector<uint8_t> export_programs();
    /// From then on, they are taken from `exported`. Refuses an export from another device or driver.
    void import_programs(std::span<const uint8_t> exported);
    void import_programs(const std::filesystem::path& file);

    /// `name` is that of its track in a trace.
    Ref<CLCommandQueue> create_queue(bool profiling = false, std::string name = "queue") const;

    /// Refuses, calling it `purpose`, a buffer past the device's allocation limit.
    CLBuffer create_buffer(size_t bytes, std::string_view purpose, cl_mem_flags flags = CL_MEM_READ_WRITE,
                           void* host = nullptr) const;

    const Ref<CLDevice>& device() const noexcept;
    /// The default queue.
    const Ref<CLCommandQueue>& queue() const noexcept;
    cl_context native() const noexcept;

private:
    friend class ProgramStore;
    struct State;

    CLUMEN_LOCAL CLContext(Ref<CLDevice> device, ProgramCache cache, Diagnostics diagnostics,
                           const CLNativeContext& native, cl_command_queue queue);
    CLUMEN_LOCAL ~CLContext() override;

    std::unique_ptr<State> state_;
};

}  // namespace clumen
