#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <clumen/cl/device.h>

namespace clumen {

/// A built program. It never changes, so threads share it.
class CLUMEN_API CLProgram : public RefCounted {
public:
    enum class Origin { Source, Binary };

    /// Throws `ErrorCode::Build` with the compiler's whole log. `CLContext::program` adds caching.
    static Ref<CLProgram> from_source(cl_context context, Ref<CLDevice> device, const std::string& source,
                                      const std::string& options = {});

    /// Loads what `binary()` gave. A damaged binary is refused before it can reach, and crash, the driver.
    static Ref<CLProgram> from_binary(cl_context context, Ref<CLDevice> device,
                                      std::span<const uint8_t> binary, const std::string& options = {});

    /// The driver's binary in a versioned, checksummed container.
    std::vector<uint8_t> binary() const;
    std::string build_log() const;

    Origin origin() const noexcept { return origin_; }
    cl_program native() const noexcept { return native_.native(); }

private:
    CLProgram(cl_program owned, Ref<CLDevice> device, Origin origin);
    void build(const std::string& options);

    CLHandle<cl_program, clRetainProgram, clReleaseProgram> native_;
    Ref<CLDevice> device_;
    Origin origin_;
};

}  // namespace clumen
