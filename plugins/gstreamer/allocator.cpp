#include "plugins/gstreamer/allocator.h"

#include <cstring>

#include <clumen/image/host_memory.h>

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {
namespace {

constexpr const char* memory_type = "ClumenMemory";

struct BlockMemory {
    GstMemory base;
    Block block;
};

struct GstClumenBlockAllocator {
    GstAllocator base;
    Ref<Device> device;
    Placement placement;
};
using GstClumenBlockAllocatorClass = GstAllocatorClass;

G_DEFINE_TYPE(GstClumenBlockAllocator, block_allocator, GST_TYPE_ALLOCATOR)

Block& block_in(GstMemory* memory) {
    return reinterpret_cast<BlockMemory*>(memory)->block;
}

/// GStreamer's callers cannot be told a cause, so it is left for the next element that uses the device.
void deferring_failure(Device& device, const std::function<void()>& work) {
    if (const std::string failure = failure_of(work); !failure.empty()) device.defer(failure);
}

void zero_margins(GstMemory* memory) {
    const bool before = memory->offset > 0 && GST_MEMORY_IS_ZERO_PREFIXED(memory);
    const bool after = memory->offset + memory->size < memory->maxsize && GST_MEMORY_IS_ZERO_PADDED(memory);
    GstMapInfo map;
    if (!(before || after) || !gst_memory_map(memory, &map, GST_MAP_WRITE)) return;
    std::memset(map.data - memory->offset, 0, memory->offset);
    std::memset(map.data + map.size, 0, map.maxsize - map.size);
    gst_memory_unmap(memory, &map);
}

GstMemory* allocate(GstAllocator* allocator, gsize size, GstAllocationParams* params) {
    const auto& self = *reinterpret_cast<GstClumenBlockAllocator*>(allocator);
    const CLContext& context = *self.device->context();
    // Blocks start on a page or thereabouts, so only the prefix can spoil an alignment.
    const gsize prefix = (params->prefix + params->align) & ~params->align;
    const gsize bytes = prefix + size + params->padding;
    Ref<Memory> memory;
    deferring_failure(*self.device, [&] {
        memory = self.placement == Placement::Host
                     ? allocate_host_memory(context, bytes)
                     : make_ref<Memory>(context.create_buffer(bytes, "a frame"), bytes);
    });
    BlockMemory* made = nullptr;
    // A pool that is refused while it fills itself leaks what it has, and ends the stream with no cause.
    failure_of([&] {
        made = new BlockMemory{.block = {self.device, memory ? memory : Memory::allocate(bytes)}};
    });
    if (!made) return nullptr;
    gst_memory_init(&made->base, params->flags, allocator, nullptr, bytes, params->align, prefix, size);
    zero_margins(&made->base);
    return &made->base;
}

gpointer map_block(GstMemory* memory, GstMapInfo* info, gsize /*bytes*/) {
    const Block& block = block_in(memory);
    if (block.memory->host()) return block.memory->host();
    const CLContext& context = *block.device->context();
    void* mapped = nullptr;
    deferring_failure(*block.device, [&] {
        block.ready.wait();
        const cl_map_flags access = info->flags & GST_MAP_WRITE ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
        cl_int status = CL_SUCCESS;
        mapped = clEnqueueMapBuffer(context.queue()->native(), block.memory->buffer(context).native(),
                                    CL_TRUE, access, 0, memory->maxsize, 0, nullptr, nullptr, &status);
        check_cl(status, "mapping a frame");
    });
    return info->user_data[0] = mapped;
}

void unmap_block(GstMemory* memory, GstMapInfo* info) {
    const Block& block = block_in(memory);
    if (block.memory->host()) return;
    const CLContext& context = *block.device->context();
    deferring_failure(*block.device, [&] {
        cl_event unmapped = nullptr;
        check_cl(clEnqueueUnmapMemObject(context.queue()->native(), block.memory->buffer(context).native(),
                                         info->user_data[0], 0, nullptr, &unmapped),
                 "unmapping a frame");
        CLEvent(unmapped).wait();
    });
}

GstMemory* share_block(GstMemory* memory, gssize offset, gssize size) {
    auto* part = new (std::nothrow) BlockMemory{.block = block_in(memory)};
    if (!part) return nullptr;
    gst_memory_init(&part->base, GstMemoryFlags(GST_MINI_OBJECT_FLAGS(memory) | GST_MEMORY_FLAG_READONLY),
                    memory->allocator, memory->parent ? memory->parent : memory, memory->maxsize,
                    memory->align, memory->offset + offset, size < 0 ? memory->size - offset : size);
    return &part->base;
}

void block_allocator_init(GstClumenBlockAllocator* self) {
    std::construct_at(&self->device);
    self->base.mem_type = memory_type;
    self->base.mem_map_full = map_block;
    self->base.mem_unmap_full = unmap_block;
    self->base.mem_share = share_block;
}

void block_allocator_class_init(GstAllocatorClass* type) {
    type->alloc = allocate;
    type->free = [](GstAllocator*, GstMemory* memory) { delete reinterpret_cast<BlockMemory*>(memory); };
    G_OBJECT_CLASS(type)->finalize = [](GObject* object) {
        std::destroy_at(&reinterpret_cast<GstClumenBlockAllocator*>(object)->device);
        G_OBJECT_CLASS(block_allocator_parent_class)->finalize(object);
    };
}

}  // namespace

Owned<GstAllocator> create_allocator(Ref<Device> device, Placement placement) {
    auto* self = static_cast<GstClumenBlockAllocator*>(
        gst_object_ref_sink(g_object_new(block_allocator_get_type(), nullptr)));
    self->device = std::move(device);
    self->placement = placement;
    return Owned<GstAllocator>(&self->base);
}

Block* block_of(GstBuffer* buffer, const Device& device) {
    GstMemory* memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
    if (!memory || !gst_memory_is_type(memory, memory_type)) return nullptr;
    return block_in(memory).device.get() == &device ? &block_in(memory) : nullptr;
}

}  // namespace clumen::gst
