#include <new>

#include <clumen/image/memory.h>

namespace clumen {

Memory::Memory(void* host, size_t size, std::shared_ptr<void> owner)
    : host_(static_cast<uint8_t*>(host)), size_(size), owner_(std::move(owner)) {}

Memory::Memory(CLBuffer buffer, size_t size, std::shared_ptr<void> owner)
    : size_(size), owner_(std::move(owner)), buffer_(std::move(buffer)) {}

Ref<Memory> Memory::allocate(size_t size) {
    // Integrated GPUs alias only whole, aligned pages.
    static constexpr size_t page = 4096;
    size = (size + page - 1) / page * page;
    std::shared_ptr<void> block(::operator new (size, std::align_val_t{page}),
                                [](void* pointer) { ::operator delete (pointer, std::align_val_t{page}); });
    return make_ref<Memory>(block.get(), size, block);
}

CLBuffer Memory::buffer(const CLContext& context) {
    const std::scoped_lock lock(mutex_);
    if (host_ && aliased_in_ != context.native()) {
        buffer_ = context.create_buffer(size_, "a frame", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host_);
        aliased_in_ = context.native();
    }
    return buffer_;
}

}  // namespace clumen
