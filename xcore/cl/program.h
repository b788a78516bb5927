#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <clumen/cl/device.h>
#include <clumen/cl/kernel_info.h>

namespace clumen {

struct StoredProgram;

/// A built program. It never changes, so threads share it. `CLContext` makes these too, and adds includes,
/// typed options and the cache.
class CLUMEN_API CLProgram : public RefCounted {
public:
    enum class Origin { Source, Binary, Spirv };

    /// Throws `ErrorCode::Build` with the compiler's whole log. See `BuildOptions` for `measure_arguments`.
    static Ref<CLProgram> from_source(cl_context context, Ref<CLDevice> device, const std::string& source,
                                      const std::string& flags = {}, bool measure_arguments = true);

    /// Loads what `binary()` gave. One that is damaged, or is for another device or driver, is refused before
    /// it can reach, and crash, the driver.
    static Ref<CLProgram> from_binary(cl_context context, Ref<CLDevice> device,
                                      std::span<const uint8_t> binary);

    /// Throws `ErrorCode::Unsupported` if the device takes no SPIR-V.
    static Ref<CLProgram> from_spirv(cl_context context, Ref<CLDevice> device,
                                     std::span<const uint8_t> module, const std::string& flags = {});

    /// Sorted by name. They are the same whether the program came from its source or from a binary.
    const std::vector<KernelInfo>& kernels() const noexcept { return kernels_; }
    /// Throws, suggesting the nearest name, if there is no such kernel.
    const KernelInfo& kernel(std::string_view name) const;

    /// The driver's binary, with the kernels' arguments and the device's name, in a checksummed container.
    std::vector<uint8_t> binary() const;

    /// The compiler's warnings, at the positions that `#line` directives give.
    const std::string& build_log() const noexcept { return log_; }
    /// Of compiling, or of loading a binary.
    std::chrono::nanoseconds build_time() const noexcept { return build_time_; }

    Origin origin() const noexcept { return origin_; }
    const Ref<CLDevice>& device() const noexcept { return device_; }
    cl_program native() const noexcept { return native_.native(); }

private:
    friend class ProgramStore;

    CLUMEN_LOCAL CLProgram(cl_program owned, Ref<CLDevice> device, Origin origin, std::string flags);
    CLUMEN_LOCAL static Ref<CLProgram> restore(cl_context context, Ref<CLDevice> device,
                                               const StoredProgram& stored);
    CLUMEN_LOCAL StoredProgram stored(std::string key) const;
    CLUMEN_LOCAL void build(std::string_view source);
    CLUMEN_LOCAL void measure_types(cl_context context, const std::string& source);

    CLHandle<cl_program, clRetainProgram, clReleaseProgram> native_;
    Ref<CLDevice> device_;
    Origin origin_;
    std::string flags_;
    std::vector<KernelInfo> kernels_;
    std::string log_;
    std::chrono::nanoseconds build_time_{};
};

}  // namespace clumen
