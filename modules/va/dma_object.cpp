#include "modules/va/dma_object.h"

#include <array>
#include <system_error>

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace clumen::interop {
namespace {

/// CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, which headers from before 2021 lack.
constexpr cl_ulong khronos_dma_buf = 0x2067;

[[noreturn]] void fail_call(std::string_view action) {
    fail(ErrorCode::Io, "{} failed: {}", action, std::generic_category().message(errno));
}

struct stat status_of(int fd) {
    struct stat status {};
    if (fstat(fd, &status) != 0)
        fail(ErrorCode::InvalidArgument, "the dma-buf's descriptor, {}, is not open", fd);
    return status;
}

Descriptor duplicate(int fd) {
    Descriptor copy(fcntl(fd, F_DUPFD_CLOEXEC, 0));
    if (copy.get() < 0) fail_call("duplicating a dma-buf's descriptor");
    return copy;
}

template <typename Call>
int uninterrupted(Call call) {
    int result = call();
    while (result < 0 && (errno == EINTR || errno == EAGAIN)) result = call();
    return result;
}

}  // namespace

FileId FileId::of(int fd) {
    const struct stat status = status_of(fd);
    return {status.st_dev, status.st_ino};
}

DmaObject::DmaObject(int fd)
    : fd_(duplicate(fd)),
      size_(status_of(fd).st_size),
      writable_((fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR) {
    // Older kernels also give all dma-bufs one inode, so the cache could not tell them apart.
    if (size_ == 0)
        fail(ErrorCode::InvalidArgument,
             "descriptor {} has no size, so it is not a dma-buf, or Linux is older than 5.3", fd);
}

Sharing& DmaObject::khronos(const CLContext& context) {
    if (khronos_) return *khronos_;
    const KhronosCalls calls(*context.device());
    Descriptor given = duplicate(fd());
    const std::array<cl_ulong, 3> properties{khronos_dma_buf, static_cast<cl_ulong>(given.get()), 0};
    cl_int status = CL_SUCCESS;
    CLBuffer buffer(calls.create(context.native(), properties.data(), flags(), size_, nullptr, &status));
    check_cl(status, "importing the dma-buf");
    given.release();  // Only a successful import takes it over.
    return khronos_.emplace(std::vector{std::move(buffer)}, calls.acquire, calls.release);
}

const CLBuffer& DmaObject::arm(const CLContext& context) {
    if (arm_) return arm_;
    const std::array<intptr_t, 3> properties{CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM, 0};
    int lent = fd();
    cl_int status = CL_SUCCESS;
    arm_ = CLBuffer(ArmCalls(*context.device())
                        .import(context.native(), flags(), properties.data(), &lent, size_, &status));
    check_cl(status, "importing the dma-buf");
    return arm_;
}

uint8_t* DmaObject::mapping() {
    if (!mapping_) {
        void* address =
            mmap(nullptr, size_, writable_ ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, fd(), 0);
        if (address == MAP_FAILED) fail_call("mapping the dma-buf");
        mapping_.reset(address, [size = size_](void* mapped) { munmap(mapped, size); });
    }
    return static_cast<uint8_t*>(mapping_.get());
}

const CLBuffer& DmaObject::alias(const CLContext& context) {
    // Intel's GPUs copy a buffer that is not whole cache lines. The mapping is whole pages.
    constexpr size_t line = 64;
    if (!alias_)
        alias_ = context.create_buffer((size_ + line - 1) / line * line, "a dma-buf",
                                       flags() | CL_MEM_USE_HOST_PTR, mapping());
    return alias_;
}

void DmaObject::await_fences(Access access) const {
    constexpr int patience_ms = 10'000;
    pollfd fences{fd(), static_cast<short>(access == Access::Read ? POLLIN : POLLOUT), 0};
    const int result = uninterrupted([&] { return poll(&fences, 1, patience_ms); });
    if (result < 0) fail_call("waiting for the dma-buf");
    if (result == 0) fail(ErrorCode::Io, "another device has held the dma-buf for {} ms", patience_ms);
}

void DmaObject::sync(uint64_t when, Access access) const {
    dma_buf_sync request{when | (access == Access::Read ? DMA_BUF_SYNC_READ : DMA_BUF_SYNC_RW)};
    // ENOTTY is from plain shared memory, which has no cache to look after.
    if (uninterrupted([&] { return ioctl(fd(), DMA_BUF_IOCTL_SYNC, &request); }) != 0 && errno != ENOTTY)
        fail_call("DMA_BUF_IOCTL_SYNC");
}

void DmaObject::begin_access(Access access) const {
    sync(DMA_BUF_SYNC_START, access);
}

void DmaObject::end_access(Access access) const {
    sync(DMA_BUF_SYNC_END, access);
}

}  // namespace clumen::interop
