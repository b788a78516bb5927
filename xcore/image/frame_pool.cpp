#include <clumen/base/text.h>
#include <clumen/image/frame_pool.h>
#include <clumen/image/host_memory.h>

namespace clumen {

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
    blocks_.push_back(allocate_host_memory(*context_, bytes_));
    return {format_, blocks_.back(), stride_};
}

size_t FramePool::allocated() const {
    const std::scoped_lock lock(mutex_);
    return blocks_.size();
}

}  // namespace clumen
