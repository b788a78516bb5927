#include "plugins/gstreamer/pools.h"

#include <algorithm>

#include <gst/allocators/allocators.h>

#include <clumen/base/text.h>

#include "plugins/gstreamer/allocator.h"
#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/va_memory.h"

namespace clumen::gst {
namespace {

struct Needs {
    GstCaps* caps = nullptr;
    guint bytes = 0;
    guint least = 0;
    /// Zero for no limit.
    guint most = 0;
    bool video_meta = false;
    GstAllocationParams params{};
};

PoolOffer own_pool(const Ref<Device>& device, const VideoCaps& video, Placement placement) {
    return {
        Owned<GstBufferPool>(video.spelling.is_bayer() ? gst_buffer_pool_new() : gst_video_buffer_pool_new()),
        create_allocator(device, placement)};
}

bool configure(PoolOffer& offer, const Needs& needs) {
    GstBufferPool* pool = offer.pool.get();
    GstStructure* config = offer.config ? offer.config.release() : gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, needs.caps, needs.bytes, needs.least, needs.most);
    if (offer.allocator) gst_buffer_pool_config_set_allocator(config, offer.allocator.get(), &needs.params);
    if (needs.video_meta && gst_buffer_pool_has_option(pool, GST_BUFFER_POOL_OPTION_VIDEO_META))
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    if (gst_buffer_pool_set_config(pool, config)) return true;
    // A pool that refuses makes a counter-offer.
    Owned<GstStructure> counter(gst_buffer_pool_get_config(pool));
    return gst_buffer_pool_config_validate_params(counter.get(), needs.caps, needs.bytes, needs.least,
                                                  needs.most) &&
           gst_buffer_pool_set_config(pool, counter.release());
}

bool gives(GstBufferPool* pool, MemoryKind memory) {
    if (memory == MemoryKind::System) return true;
    GstBuffer* acquired = nullptr;
    if (gst_buffer_pool_acquire_buffer(pool, &acquired, nullptr) != GST_FLOW_OK) return false;
    const Owned<GstBuffer> sample(acquired);
    if (memory == MemoryKind::Va) return surface_display(acquired);
    return gst_buffer_n_memory(acquired) > 0 && gst_is_dmabuf_memory(gst_buffer_peek_memory(acquired, 0));
}

/// The offer's pool, active, if it meets the needs with buffers of this `memory`.
Owned<GstBufferPool> start(PoolOffer offer, const Needs& needs, MemoryKind memory) {
    GstBufferPool* pool = offer.pool.get();
    if (!pool || gst_buffer_pool_is_active(pool) || !configure(offer, needs) ||
        !gst_buffer_pool_set_active(pool, TRUE))
        return nullptr;
    if (gives(pool, memory)) return std::move(offer.pool);
    gst_buffer_pool_set_active(pool, FALSE);
    return nullptr;
}

/// Reads downstream's answer, and adds what it asks for to `needs`.
PoolOffer read_answer(GstQuery* query, Needs& needs) {
    GstBufferPool* pool = nullptr;
    GstAllocator* allocator = nullptr;
    guint bytes = 0;
    guint least = 0;
    if (gst_query_get_n_allocation_pools(query) > 0)
        gst_query_parse_nth_allocation_pool(query, 0, &pool, &bytes, &least, &needs.most);
    if (gst_query_get_n_allocation_params(query) > 0)
        gst_query_parse_nth_allocation_param(query, 0, &allocator, &needs.params);
    needs.bytes = std::max(needs.bytes, bytes);
    needs.least += least;
    needs.video_meta |= gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr) != 0;
    return {Owned<GstBufferPool>(pool), Owned<GstAllocator>(allocator)};
}

}  // namespace

void propose_allocation(GstQuery* query, const Ref<Device>& device, unsigned held) {
    GstCaps* caps = nullptr;
    gboolean wants_pool = FALSE;
    gst_query_parse_allocation(query, &caps, &wants_pool);
    const VideoCaps video(caps);
    const Needs needs{.caps = caps, .bytes = static_cast<guint>(video.layout.bytes), .least = held};
    PoolOffer offer;
    if (device && video.memory == MemoryKind::System) {
        offer = own_pool(device, video, Placement::Host);
        gst_query_add_allocation_param(query, offer.allocator.get(), &needs.params);
        accept_device_memory(query);
        if (!wants_pool || !configure(offer, needs)) offer.pool.reset();
    }
    gst_query_add_allocation_pool(query, offer.pool.get(), needs.bytes, needs.least, 0);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
}

OutputPool::OutputPool(GstPad* pad, GstCaps* caps, const Ref<Device>& device, unsigned held) {
    const VideoCaps video(caps);
    const bool system = video.memory == MemoryKind::System;
    const Owned<GstQuery> query(gst_query_new_allocation(caps, TRUE));
    gst_pad_peer_query(pad, query.get());
    Needs needs{
        .caps = caps, .bytes = static_cast<guint>(video.layout.bytes), .least = held, .video_meta = !system};
    PoolOffer theirs = read_answer(query.get(), needs);

    const bool on_device = system && accepts_device_memory(pad, query.get(), device);
    if (theirs.pool && !on_device && (needs.most == 0 || needs.most >= needs.least)) {
        // A plain pool cares only for the layout, so it may as well hold pinned memory.
        const bool plain = G_OBJECT_TYPE(theirs.pool.get()) == GST_TYPE_VIDEO_BUFFER_POOL;
        if (system && plain && !theirs.allocator)
            theirs.allocator = create_allocator(device, Placement::Host);
        pool_ = start(std::move(theirs), needs, video.memory);
    }
    needs.most = 0;
    if (!pool_ && system)
        pool_ = start(own_pool(device, video, on_device ? Placement::Device : Placement::Host), needs,
                      video.memory);
    if (!pool_ && system) fail(ErrorCode::Device, "cannot allocate frames of {}", to_string(video.format));
    if (pool_) return;
    if (const Owned<GstObject> display = find_va_display(GST_PAD_PARENT(pad));
        display && !video.spelling.is_bayer())
        pool_ = start(create_surface_pool(display.get(), video), needs, video.memory);
    if (!pool_)
        fail(ErrorCode::Unsupported,
             "downstream takes {}, but lends no pool of them, and no VA display can make one",
             video.memory == MemoryKind::Va ? "VA surfaces" : "dma-bufs");
}

Owned<GstBuffer> OutputPool::acquire() {
    GstBuffer* buffer = nullptr;
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr);
    if (flow != GST_FLOW_OK && flow != GST_FLOW_FLUSHING)
        fail(ErrorCode::Device, "cannot allocate an output frame ({})", gst_flow_get_name(flow));
    return Owned<GstBuffer>(buffer);
}

}  // namespace clumen::gst
