#include <new>

#include <sys/mman.h>

#include <clumen/base/text.h>
#include <clumen/cl/query.h>
#include <clumen/image/memory.h>

namespace clumen {

Memory::Memory(void* host, size_t size, std::shared_ptr<void> owner)
    : host_(static_cast<uint8_t*>(host)), size_(size), owner_(std::move(owner)) {}

Memory::Memory(CLBuffer buffer, size_t size, std::shared_ptr<void> owner)
    : size_(size), owner_(std::move(owner)), buffer_(std::move(buffer)) {
    cl_mem native = buffer_.native();
    if (!native || query<cl_mem_object_type>(clGetMemObjectInfo, native, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        fail(ErrorCode::InvalidArgument, "device memory must be an OpenCL buffer, not {}",
             native ? "an image" : "null");
    if (const auto actual = query<size_t>(clGetMemObjectInfo, native, CL_MEM_SIZE); actual < size)
        fail(ErrorCode::InvalidArgument, "the OpenCL buffer has {} bytes, not {}", actual, size);
    aliased_in_ = query<cl_context>(clGetMemObjectInfo, native, CL_MEM_CONTEXT);
}

Ref<Memory> Memory::allocate(size_t size) {
    // Integrated GPUs alias only whole, aligned pages.
    static constexpr size_t page = 4096;
    size = (size + page - 1) / page * page;
    // A kernel that walks down a frame in small pages spends a tenth of its time on their addresses.
    static constexpr size_t huge_page = 2 << 20;
    // Blocks that all started a huge page would contend for the same sets of a cache.
    static constexpr size_t staggers = 31;
    const bool is_large = size >= huge_page;
    const std::align_val_t alignment{is_large ? huge_page : page};
    const size_t whole = size + (is_large ? staggers * page : 0);
    const std::shared_ptr<void> block(::operator new(whole, alignment),
                                      [alignment](void* pointer) { ::operator delete(pointer, alignment); });
    if (!is_large) return make_ref<Memory>(block.get(), size, block);
#ifdef MADV_HUGEPAGE
    madvise(block.get(), whole, MADV_HUGEPAGE);
#endif
    const size_t stagger = reinterpret_cast<uintptr_t>(block.get()) / huge_page % staggers * page;
    return make_ref<Memory>(static_cast<char*>(block.get()) + stagger, size, block);
}

CLBuffer Memory::buffer(const CLContext& context) {
    const std::scoped_lock lock(mutex_);
    if (aliased_in_ != context.native()) {
        if (!host_)
            fail(ErrorCode::InvalidArgument,
                 "the frame's buffer belongs to another OpenCL context; make the pipeline on that one, with "
                 "CLContext::adopt");
        buffer_ = context.create_buffer(size_, "a frame", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host_);
        aliased_in_ = context.native();
    }
    return buffer_;
}

}  // namespace clumen
