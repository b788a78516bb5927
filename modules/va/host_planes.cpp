#include "modules/va/host_planes.h"

namespace clumen::interop {
namespace {

Rows rows_of(const Lease& lease, int plane, const HostPlane& host) {
    const FrameFormat& format = lease.format;
    const BufferPlane& device = lease.planes[plane];
    return {format.pixels.row_bytes(plane, format.width),
            static_cast<size_t>(format.pixels.rows(plane, format.height)), host.pitch, device.pitch,
            device.offset};
}

/// The same bytes, with the padding between rows, as one run.
Rows span_of(const Lease& lease, int plane, const HostPlane& host) {
    const Rows rows = rows_of(lease, plane, host);
    return {.bytes = rows.host_pitch * (rows.count - 1) + rows.bytes, .buffer_offset = rows.buffer_offset};
}

}  // namespace

// Each copy is waited for before the next can throw, since the caller unmaps the host's side.

void upload(CLCommandQueue& queue, std::span<const HostPlane> from, const Lease& to) {
    for (int i = 0; i < std::ssize(from); ++i)
        queue.write(to.planes[i].buffer, from[i].data, rows_of(to, i, from[i])).wait();
}

void download(CLCommandQueue& queue, const Lease& from, std::span<const HostPlane> to) {
    for (int i = 0; i < std::ssize(to); ++i)
        queue.read(from.planes[i].buffer, to[i].data, rows_of(from, i, to[i])).wait();
}

// OpenCL provides for writing and reading such a buffer onto itself, which copies nothing where the memory is
// truly shared. A destination is written too, so that reading it back keeps its padding.
void share_with_host(const Ref<CLCommandQueue>& queue, std::vector<HostPlane> host, Lease& lease) {
    for (int i = 0; i < std::ssize(host); ++i)
        lease.ready = queue->write(lease.planes[i].buffer, host[i].data, span_of(lease, i, host[i]));
    lease.write_back = [queue, host = std::move(host), &lease] {
        for (int i = 0; i < std::ssize(host); ++i)
            queue->read(lease.planes[i].buffer, host[i].data, span_of(lease, i, host[i])).wait();
    };
}

}  // namespace clumen::interop
