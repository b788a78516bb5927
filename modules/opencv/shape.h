// How formats and matrices correspond, wherever the pixels are.
#pragma once

#include <clumen/base/error.h>

#include "modules/opencv/opencv.h"

namespace clumen::opencv {

struct Shape {
    cv::Size size;
    int type = 0;

    bool operator==(const Shape& other) const { return size == other.size && type == other.type; }
};

Shape plane_shape(const FrameFormat& frame, int plane);

/// Of all planes in one matrix. Throws for a size at which they do not stack.
Shape frame_shape(const FrameFormat& frame);

/// `given`, with what it leaves out taken from a matrix. Throws if the two disagree.
FrameFormat complete_format(FrameFormat given, const Shape& matrix);

/// The planes of a matrix whose rows are `step` bytes apart, from `offset` in `memory`.
std::vector<FramePlane> stacked_planes(const FrameFormat& frame, const Ref<Memory>& memory, size_t offset,
                                       size_t step);

/// Throws for a matrix that is empty, or has more than rows and columns.
template <typename Matrix>
Shape shape_of(const Matrix& image) {
    if (image.empty()) throw Error(ErrorCode::InvalidArgument, "the matrix is empty; create it first");
    if (image.dims != 2) throw Error(ErrorCode::InvalidArgument, "the matrix has more than two dimensions");
    return {image.size(), image.type()};
}

}  // namespace clumen::opencv
