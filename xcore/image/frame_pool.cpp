#include <clumen/base/text.h>
#include <clumen/image/frame_pool.h>

namespace clumen {
namespace {

/// Drivers copy from a mapped CL_MEM_ALLOC_HOST_PTR buffer by DMA, several times as fast as from other
/// memory.
Ref<Memory> allocate_pinned(const CLContext& context, size_t bytes) {
    const CLBuffer buffer =
        context.create_buffer(bytes, "a frame", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    const Ref<CLCommandQueue>& queue = context.queue();
    cl_int status = CL_SUCCESS;
    void* host = clEnqueueMapBuffer(queue->native(), buffer.native(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    bytes, 0, nullptr, nullptr, &status);
    check_cl(status, "pinning a frame");
    const std::shared_ptr<void> mapping(host, [buffer, queue](void* mapped) {
        clEnqueueUnmapMemObject(queue->native(), buffer.native(), mapped, 0, nullptr, nullptr);
        clFlush(queue->native());
    });
    return make_ref<Memory>(host, bytes, mapping);
}

}  // namespace

FramePool::FramePool(Ref<CLContext> context, const FrameFormat& format, size_t stride)
    : context_(std::move(context)),
      format_(format),
      stride_(stride),
      bytes_(FrameLayout::of(format, stride).bytes) {
    const DeviceInfo& device = context_->device()->info();
    if (bytes_ > device.max_allocation_bytes)
        fail(ErrorCode::Unsupported, "a frame of {} takes {} bytes, past the allocation limit of {} on {}",
             to_string(format), bytes_, device.max_allocation_bytes, device.name);
}

Frame FramePool::acquire() {
    const std::scoped_lock lock(mutex_);
    // Only this call, under the lock, can add a reference to a block that nobody else holds.
    for (const Ref<Memory>& block : blocks_)
        if (block->ref_count() == 1) return {format_, block, stride_};
    const bool shared = context_->device()->info().unified_memory;
    blocks_.push_back(shared ? Memory::allocate(bytes_) : allocate_pinned(*context_, bytes_));
    return {format_, blocks_.back(), stride_};
}

size_t FramePool::allocated() const {
    const std::scoped_lock lock(mutex_);
    return blocks_.size();
}

}  // namespace clumen
