#include <algorithm>

#include <clumen/base/text.h>

#include "modules/opencv/shape.h"

namespace clumen::opencv {
namespace {

/// Lets a cv::Mat count references to a frame's memory. It is asked only to free.
class FrameKeeper : public cv::MatAllocator {
public:
    static void attach(cv::Mat& view, const Ref<Memory>& memory) {
        // Never destroyed, as a static matrix may be the last to go.
        static const auto* const keeper = new FrameKeeper;
        auto kept = std::make_unique<Ref<Memory>>(memory);
        view.u = new cv::UMatData(keeper);
        view.u->data = view.u->origdata = view.data;
        view.u->size = view.dataend - view.data;
        view.u->userdata = kept.release();
        view.u->refcount = 1;
    }

    cv::UMatData* allocate(int, const int*, int, void*, size_t*, cv::AccessFlag,
                           cv::UMatUsageFlags) const override {
        return nullptr;
    }
    bool allocate(cv::UMatData*, cv::AccessFlag, cv::UMatUsageFlags) const override { return false; }

    void deallocate(cv::UMatData* data) const override {
        delete static_cast<Ref<Memory>*>(data->userdata);
        delete data;
    }
};

cv::Mat view(const Frame& frame, int plane, const Shape& shape) {
    uint8_t* data = frame.data(plane);
    if (frame.pitch(plane) % CV_ELEM_SIZE1(shape.type) != 0)
        fail(ErrorCode::Unsupported,
             "a pitch of {} bytes is not a whole number of samples, as a matrix needs", frame.pitch(plane));
    frame.ready.wait();
    cv::Mat result(shape.size, shape.type, data, frame.pitch(plane));
    FrameKeeper::attach(result, frame.planes()[plane].memory);
    return result;
}

}  // namespace

Frame wrap(const cv::Mat& image, const FrameFormat& format) {
    const FrameFormat whole = complete_format(format, shape_of(image));
    const size_t bytes = image.step[0] * (image.rows - 1) + image.cols * image.elemSize();
    const auto owner = image.u ? std::make_shared<cv::Mat>(image) : nullptr;
    return {whole, stacked_planes(whole, make_ref<Memory>(image.data, bytes, owner), 0, image.step[0])};
}

cv::Mat mat(const Frame& frame) {
    const Shape shape = frame_shape(frame.format());
    const FramePlane& first = frame.planes()[0];
    const auto same = [](const FramePlane& a, const FramePlane& b) {
        return a.memory == b.memory && a.offset == b.offset && a.pitch == b.pitch;
    };
    if (!std::ranges::equal(frame.planes(),
                            stacked_planes(frame.format(), first.memory, first.offset, first.pitch), same))
        fail(ErrorCode::InvalidArgument, "the frame's planes lie apart, so view them one at a time");
    return view(frame, 0, shape);
}

cv::Mat mat(const Frame& frame, int plane) {
    if (plane < 0 || plane >= std::ssize(frame.planes()))
        fail(ErrorCode::InvalidArgument, "a frame of {} has no plane {}", frame.format().pixels.name(),
             plane);
    return view(frame, plane, plane_shape(frame.format(), plane));
}

}  // namespace clumen::opencv
