#pragma once

#include <compare>

#include "modules/va/descriptor.h"
#include "modules/va/import.h"
#include "modules/va/sharing.h"

namespace clumen::interop {

/// Names a dma-buf, whichever descriptor leads to it, for as long as one is open.
struct FileId {
    uint64_t device = 0;
    uint64_t inode = 0;

    /// Throws unless `fd` is open.
    static FileId of(int fd);

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy takes the implied comparison with 0 for a pointer.
    auto operator<=>(const FileId&) const = default;
};

/// One dma-buf, whole, and its imports. Each is made on first use, and throws if it cannot be.
class DmaObject : public Import {
public:
    /// Keeps a descriptor of its own.
    explicit DmaObject(int fd);

    int fd() const noexcept { return fd_.get(); }
    size_t size() const noexcept { return size_; }
    bool writable() const noexcept { return writable_; }

    Sharing& khronos(const CLContext& context);
    const CLBuffer& arm(const CLContext& context);
    uint8_t* mapping();
    /// A buffer on `mapping`.
    const CLBuffer& alias(const CLContext& context);

    /// Waits for the work of other devices that the kernel knows of.
    void await_fences(Access access) const;
    /// Bracket each use of `mapping`.
    void begin_access(Access access) const;
    void end_access(Access access) const;

private:
    cl_mem_flags flags() const noexcept { return writable_ ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY; }
    void sync(uint64_t when, Access access) const;

    Descriptor fd_;
    size_t size_ = 0;
    bool writable_ = false;
    std::shared_ptr<void> mapping_;
    CLBuffer alias_;
    CLBuffer arm_;
    std::optional<Sharing> khronos_;
};

}  // namespace clumen::interop
