#include <clumen/base/text.h>
#include <clumen/cl/command_queue.h>
#include <clumen/cl/enqueue.h>
#include <clumen/cl/query.h>

namespace clumen {
namespace {

using Triple = std::array<size_t, 3>;

template <typename Linear, typename Rectangular, typename Host>
CLEvent transfer(std::string_view action, Linear linear, Rectangular rectangular, cl_command_queue queue,
                 cl_mem buffer, Host* host, const Rows& rows, WaitList after) {
    if (rows.count == 1 || (rows.host_pitch == rows.bytes && rows.buffer_pitch == rows.bytes))
        return enqueue(action, after, linear, queue, buffer, CL_FALSE, rows.buffer_offset,
                       rows.bytes * rows.count, host);
    const Triple buffer_origin{rows.buffer_offset, 0, 0};
    const Triple host_origin{};
    const Triple region{rows.bytes, rows.count, 1};
    return enqueue(action, after, rectangular, queue, buffer, CL_FALSE, buffer_origin.data(),
                   host_origin.data(), region.data(), rows.buffer_pitch, 0, rows.host_pitch, 0, host);
}

}  // namespace

CLCommandQueue::CLCommandQueue(cl_context context, const CLDevice& device, bool profiling,
                               const Diagnostics& diagnostics, std::string name)
    : device_(device.native()), diagnostics_(diagnostics) {
    const cl_command_queue_properties properties =
        profiling || diagnostics.trace ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_int status = CL_SUCCESS;
    native_ = decltype(native_)(clCreateCommandQueue(context, device_, properties, &status));
    check_cl(status, "creating a command queue");
    if (diagnostics.trace) track_ = diagnostics.trace->add_track(std::move(name));
}

CLCommandQueue::CLCommandQueue(cl_command_queue borrowed, const Diagnostics& diagnostics)
    : native_(decltype(native_)::retain(borrowed)),
      device_(query<cl_device_id>(clGetCommandQueueInfo, borrowed, CL_QUEUE_DEVICE)),
      diagnostics_(diagnostics) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, borrowed, CL_QUEUE_PROPERTIES);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        fail(ErrorCode::InvalidArgument, "the queue runs out of order; give an in-order one, or none");
    if (diagnostics.trace && (properties & CL_QUEUE_PROFILING_ENABLE))
        track_ = diagnostics.trace->add_track("adopted queue");
}

void CLCommandQueue::record(Span span, const CLEvent& command) {
    span.track = track_;
    diagnostics_.trace->add(std::move(span), command, device_);
}

CLEvent CLCommandQueue::recorded(const char* transfer, size_t bytes, CLEvent command) {
    if (track_ != 0) record({.kind = Span::Kind::Copy, .name = transfer, .bytes = bytes}, command);
    return command;
}

CLEvent CLCommandQueue::write(const CLBuffer& buffer, const void* host, const Rows& rows, WaitList after) {
    return recorded("upload", rows.bytes * rows.count,
                    transfer("copying to the device", clEnqueueWriteBuffer, clEnqueueWriteBufferRect,
                             native(), buffer.native(), host, rows, after));
}

CLEvent CLCommandQueue::read(const CLBuffer& buffer, void* host, const Rows& rows, WaitList after) {
    return recorded("download", rows.bytes * rows.count,
                    transfer("copying from the device", clEnqueueReadBuffer, clEnqueueReadBufferRect,
                             native(), buffer.native(), host, rows, after));
}

CLEvent CLCommandQueue::copy(const CLBuffer& from, const Rows& rows, const CLBuffer& to, size_t to_offset,
                             size_t to_pitch, WaitList after) {
    const Triple from_origin{rows.buffer_offset, 0, 0};
    const Triple to_origin{to_offset, 0, 0};
    const Triple region{rows.bytes, rows.count, 1};
    return recorded(
        "copy", rows.bytes * rows.count,
        enqueue("copying on the device", after, clEnqueueCopyBufferRect, native(), from.native(), to.native(),
                from_origin.data(), to_origin.data(), region.data(), rows.buffer_pitch, 0, to_pitch, 0));
}

CLEvent CLCommandQueue::zero(const CLBuffer& buffer, size_t bytes, WaitList after) {
    const uint8_t pattern = 0;
    return recorded("clear", bytes,
                    enqueue("clearing a buffer", after, clEnqueueFillBuffer, native(), buffer.native(),
                            &pattern, 1, 0, bytes));
}

// NOLINTNEXTLINE(readability-make-member-function-const)
CLEvent CLCommandQueue::barrier(WaitList after) {
    return enqueue("queueing a barrier", after, clEnqueueBarrierWithWaitList, native());
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the queue behind the handle.
void CLCommandQueue::flush() {
    check_cl(clFlush(native()), "flushing a queue");
}

// NOLINTNEXTLINE(readability-make-member-function-const)
void CLCommandQueue::finish() {
    check_cl(clFinish(native()), "finishing a queue");
}

}  // namespace clumen
