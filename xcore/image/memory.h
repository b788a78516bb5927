#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include <clumen/cl/context.h>

namespace clumen {

/// A block that holds one or more planes, on the host or on the device. Importers subclass it for the hooks.
class CLUMEN_API Memory : public RefCounted {
public:
    /// Host memory that stays valid while `owner` lives. With no owner it is borrowed: a pipeline has read
    /// all that it needs by the time `push` returns, at the cost of a copy.
    Memory(void* host, size_t size, std::shared_ptr<void> owner = {});

    /// A buffer of the pipeline's context, which kernels use in place.
    Memory(CLBuffer buffer, size_t size, std::shared_ptr<void> owner = {});

    /// Page-aligned host memory.
    static Ref<Memory> allocate(size_t size);

    /// Null for device memory.
    uint8_t* host() const noexcept { return host_; }
    size_t size() const noexcept { return size_; }
    bool borrowed() const noexcept { return host_ && !owner_; }

    /// The device memory itself, or a buffer that aliases the host memory, made on first use.
    CLBuffer buffer(const CLContext& context);

    /// Called around each frame's use of the memory, to queue whatever hands it to OpenCL and back.
    virtual void acquire(CLCommandQueue& /*queue*/) {}
    virtual void release(CLCommandQueue& /*queue*/) {}

private:
    uint8_t* host_ = nullptr;
    size_t size_;
    std::shared_ptr<void> owner_;
    std::mutex mutex_;
    cl_context aliased_in_ = nullptr;
    CLBuffer buffer_;
};

}  // namespace clumen
