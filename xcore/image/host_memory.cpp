#include <clumen/image/host_memory.h>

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

Ref<Memory> allocate_host_memory(const CLContext& context, size_t bytes) {
    return context.device()->info().unified_memory ? Memory::allocate(bytes)
                                                   : allocate_pinned(context, bytes);
}

}  // namespace clumen
