#include <opencv2/core/ocl.hpp>

#include <clumen/base/text.h>

#include "modules/opencv/shape.h"

namespace clumen::opencv {
namespace {

/// OpenCV has one for each thread.
cl_command_queue current_queue() {
    if (!cv::ocl::useOpenCL())
        fail(ErrorCode::NoDevice,
             "OpenCV is not using OpenCL; it takes only a GPU unless OPENCV_OPENCL_DEVICE names a device, as "
             "':CPU:' does");
    return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

/// Also brings the buffer up to date, and tells OpenCV that any copy it has on the host is stale.
cl_mem claim(const cv::UMat& image) {
    if (!image.u->handle)
        fail(ErrorCode::InvalidArgument,
             "the cv::UMat is in host memory, as it was made while OpenCV was not using OpenCL");
    if (image.u->refcount != 0)
        fail(ErrorCode::InvalidArgument,
             "the cv::UMat is mapped to the host; first release the cv::Mat that getMat gave");
    return static_cast<cl_mem>(image.handle(cv::ACCESS_RW));
}

/// Makes what `later` is given from now on wait for what `earlier` has been given so far.
void order(CLCommandQueue& earlier, CLCommandQueue& later) {
    const CLEvent reached = earlier.barrier();
    earlier.flush();
    later.barrier({&reached, 1});
}

/// Holds the matrix and not just its buffer, which OpenCV's pool would hand out again.
class UMatMemory : public Memory {
public:
    UMatMemory(const cv::UMat& image, cl_command_queue opencv_queue)
        : Memory(CLBuffer::retain(claim(image)), image.u->size),
          image_(image),
          opencv_queue_(make_ref<CLCommandQueue>(opencv_queue)) {}

    const cv::UMat& image() const noexcept { return image_; }

    void acquire(CLCommandQueue& queue) override {
        claim(image_);
        order(*opencv_queue_, queue);
    }

    void release(CLCommandQueue& queue) override { order(queue, *opencv_queue_); }

private:
    cv::UMat image_;
    Ref<CLCommandQueue> opencv_queue_;
};

}  // namespace

Ref<CLContext> context() {
    cl_command_queue queue = current_queue();
    return CLContext::adopt(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()),
                            static_cast<cl_device_id>(cv::ocl::Device::getDefault().ptr()), queue);
}

Frame wrap(const cv::UMat& image, const FrameFormat& format) {
    const FrameFormat whole = complete_format(format, shape_of(image));
    return {whole,
            stacked_planes(whole, make_ref<UMatMemory>(image, current_queue()), image.offset, image.step[0])};
}

Frame allocate(const FrameFormat& format) {
    const Shape shape = frame_shape(format);
    return wrap(cv::UMat(shape.size, shape.type), format);
}

cv::UMat umat(const Frame& frame) {
    const auto* memory = frame ? dynamic_cast<const UMatMemory*>(frame.planes()[0].memory.get()) : nullptr;
    if (!memory)
        fail(ErrorCode::InvalidArgument,
             "the frame is not in a cv::UMat; push with a destination from opencv::wrap or opencv::allocate");
    return memory->image();
}

}  // namespace clumen::opencv
