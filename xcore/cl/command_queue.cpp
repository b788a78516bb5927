#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/command_queue.h>
#include <clumen/cl/query.h>

namespace clumen {
namespace {

using Triple = std::array<size_t, 3>;

/// Calls `call(args..., wait count, wait list, &event)`, as every clEnqueue function ends.
template <typename Call, typename... Args>
CLEvent enqueue(std::string_view action, WaitList after, Call call, Args... args) {
    std::vector<cl_event> waits;
    for (const CLEvent& event : after)
        if (event) waits.push_back(event.native());
    cl_event event = nullptr;
    check_cl(
        call(args..., static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &event),
        action);
    return CLEvent(event);
}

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

CLCommandQueue::CLCommandQueue(cl_context context, const CLDevice& device, bool profiling) {
    cl_int status = CL_SUCCESS;
    native_ = decltype(native_)(
        clCreateCommandQueue(context, device.native(), profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
    check_cl(status, "creating a command queue");
}

CLCommandQueue::CLCommandQueue(cl_command_queue borrowed) : native_(decltype(native_)::retain(borrowed)) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, borrowed, CL_QUEUE_PROPERTIES);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        fail(ErrorCode::InvalidArgument, "the queue runs out of order; give an in-order one, or none");
}

CLEvent CLCommandQueue::launch(const CLKernel& kernel, WaitList after) {
    auto [global, local] = kernel.shape();
    const bool grouped = local[0] != 0;
    for (size_t axis = 0; grouped && axis < 3; ++axis) {
        local[axis] = std::max<size_t>(local[axis], 1);
        global[axis] = (global[axis] + local[axis] - 1) / local[axis] * local[axis];
    }
    return enqueue(format("launching kernel '{}'", kernel.name()), after, clEnqueueNDRangeKernel, native(),
                   kernel.native(), 3, nullptr, global.data(), grouped ? local.data() : nullptr);
}

CLEvent CLCommandQueue::write(const CLBuffer& buffer, const void* host, const Rows& rows, WaitList after) {
    return transfer("copying to the device", clEnqueueWriteBuffer, clEnqueueWriteBufferRect, native(),
                    buffer.native(), host, rows, after);
}

CLEvent CLCommandQueue::read(const CLBuffer& buffer, void* host, const Rows& rows, WaitList after) {
    return transfer("copying from the device", clEnqueueReadBuffer, clEnqueueReadBufferRect, native(),
                    buffer.native(), host, rows, after);
}

CLEvent CLCommandQueue::copy(const CLBuffer& from, const Rows& rows, const CLBuffer& to, size_t to_offset,
                             size_t to_pitch, WaitList after) {
    const Triple from_origin{rows.buffer_offset, 0, 0};
    const Triple to_origin{to_offset, 0, 0};
    const Triple region{rows.bytes, rows.count, 1};
    return enqueue("copying on the device", after, clEnqueueCopyBufferRect, native(), from.native(),
                   to.native(), from_origin.data(), to_origin.data(), region.data(), rows.buffer_pitch, 0,
                   to_pitch, 0);
}

CLEvent CLCommandQueue::zero(const CLBuffer& buffer, size_t bytes, WaitList after) {
    const uint8_t pattern = 0;
    return enqueue("clearing a buffer", after, clEnqueueFillBuffer, native(), buffer.native(), &pattern, 1, 0,
                   bytes);
}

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
