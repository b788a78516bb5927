// The part of a queue that runs kernels.
#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/command_queue.h>
#include <clumen/cl/enqueue.h>
#include <clumen/cl/query.h>

namespace clumen {
namespace {

bool is_grouped(const LaunchShape& shape) {
    return shape.local[0] != 0;
}

LaunchShape resolved_shape(const CLKernel& kernel) {
    LaunchShape shape = kernel.shape();
    if (!is_grouped(shape)) shape.local = kernel.info().required_group;
    for (size_t axis = 0; axis < 3; ++axis) {
        size_t& global = shape.global[axis];
        if (axis > 0) global = std::max<size_t>(global, 1);
        if (!is_grouped(shape)) continue;
        const size_t local = shape.local[axis] = std::max<size_t>(shape.local[axis], 1);
        global = (global + local - 1) / local * local;
    }
    return shape;
}

std::string to_text(const LaunchShape::Sizes& sizes) {
    return formatted("{}x{}x{}", sizes[0], sizes[1], sizes[2]);
}

std::string describe_launch(const CLKernel& kernel, const LaunchShape& shape, std::string_view label) {
    return formatted("kernel '{}'{} on {} work-items{}", kernel.name(),
                     label.empty() ? "" : formatted(" ({})", label), to_text(shape.global),
                     is_grouped(shape) ? " in groups of " + to_text(shape.local) : "");
}

/// What the kernel or the device allows, to follow a refusal of the group's size.
std::string group_advice(const CLKernel& kernel) {
    if (const auto& required = kernel.info().required_group; required[0] != 0)
        return "; it requires groups of " + to_text(required);
    return formatted("; its groups hold at most {}",
                     query<size_t>(clGetKernelWorkGroupInfo, kernel.native(),
                                   kernel.program()->device()->native(), CL_KERNEL_WORK_GROUP_SIZE));
}

}  // namespace

CLEvent CLCommandQueue::launch(const CLKernel& kernel, WaitList after, std::string_view label) {
    const LaunchShape shape = resolved_shape(kernel);
    if (shape.global[0] == 0) return barrier(after);  // OpenCL 1.2 would refuse to do nothing.
    if (const auto gone = std::ranges::find_if(kernel.slots_, &CLKernel::Slot::dropped);
        gone != kernel.slots_.end())
        fail(ErrorCode::InvalidArgument, "{} has not been set since its buffer was dropped",
             kernel.describe(gone - kernel.slots_.begin()));

    const bool debug = diagnostics_.wait_for_launches;
    const auto announce = [&](std::string_view running) {
        if (diagnostics_.on_launch) diagnostics_.on_launch(running);
    };
    if (debug) {
        // Whatever went before must not be blamed on this launch.
        barrier(after).wait();
        announce(describe_launch(kernel, shape, label));
    }

    CLEvent event;
    const cl_int status =
        try_enqueue(event, after, clEnqueueNDRangeKernel, native(), kernel.native(), 3, nullptr,
                    shape.global.data(), is_grouped(shape) ? shape.local.data() : nullptr);
    if (status == CL_SUCCESS && track_ != 0)
        record({.name = kernel.name(), .label = std::string(label)}, event);
    const cl_int outcome = debug && status == CL_SUCCESS ? event.outcome() : status;
    if (debug) announce({});
    if (outcome == CL_SUCCESS) return event;

    const auto unset = std::ranges::find(kernel.slots_, false, &CLKernel::Slot::set);
    if (status == CL_INVALID_KERNEL_ARGS && unset != kernel.slots_.end())
        fail(ErrorCode::InvalidArgument, "{} is not set", kernel.describe(unset - kernel.slots_.begin()));
    const bool wrong_group = status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE;
    fail(ErrorCode::Device, "{} {} failed: {}{}", status == CL_SUCCESS ? "running" : "launching",
         describe_launch(kernel, shape, label), cl_error_name(outcome),
         wrong_group ? group_advice(kernel) : "");
}

void CLCommandQueue::prewarm(CLKernel& kernel) {
    // Drivers specialise on the launch's shape and offer no way to ask for that but to launch. So the kernel
    // runs in earnest, on copies of its buffers.
    const auto context = query<cl_context>(clGetCommandQueueInfo, native(), CL_QUEUE_CONTEXT);
    const std::vector<CLKernel::Slot> originals = kernel.slots_;
    std::vector<CLBuffer> copies(originals.size());
    for (unsigned index = 0; index < originals.size(); ++index) {
        cl_mem original = originals[index].memory.native();
        if (!original) continue;
        if (query<cl_mem_object_type>(clGetMemObjectInfo, original, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
            fail(ErrorCode::Unsupported, "{} is an image, so launch the kernel once to prewarm it",
                 kernel.describe(index));
        const auto bytes = query<size_t>(clGetMemObjectInfo, original, CL_MEM_SIZE);
        cl_int status = CL_SUCCESS;
        copies[index] = CLBuffer(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status));
        check_cl(status, "allocating a copy of " + kernel.describe(index));
        enqueue("copying on the device", {}, clEnqueueCopyBuffer, native(), original, copies[index].native(),
                0, 0, bytes);
    }

    const auto bind = [&](bool to_copies) {
        for (unsigned index = 0; index < copies.size(); ++index)
            if (copies[index])
                kernel.set_argument(index, to_copies ? copies[index] : originals[index].memory);
    };
    try {
        bind(true);
        launch(kernel, {}, "prewarm").wait();
    } catch (...) {
        bind(false);
        throw;
    }
    bind(false);
}

}  // namespace clumen
