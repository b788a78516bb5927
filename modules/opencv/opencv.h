// OpenCV's matrices as frames, and frames as matrices. Nothing here copies pixels.
//
// A matrix has the shape that cv::cvtColor gives its format: packed pixels have a channel for each sample,
// and planar YUV is one channel with the chroma rows below the luma. Packed Bayer data is its bytes.
#pragma once

#include <opencv2/core/mat.hpp>

#include <clumen/image/frame.h>

namespace clumen::opencv {

/// Adopts the OpenCL context and queue that OpenCV uses on this thread. A pipeline must be made on it to take
/// a cv::UMat. Throws if OpenCV has no device.
CLUMEN_API Ref<CLContext> context();

/// A frame that shares `image`, or a region of one, and keeps it alive: an input or a destination, as often
/// as needed. The pipeline's work on it takes its turn with this thread's OpenCV calls, with no wait on the
/// host.
///
/// The size in `format` may be left out. So may the pixel format, for gray8, gray16, bgr and bgra.
CLUMEN_API Frame wrap(const cv::UMat& image, const FrameFormat& format = {});

/// The same in host memory, which must be left alone until the result has been pulled. A matrix that does not
/// own its data is borrowed, as `Memory` describes.
CLUMEN_API Frame wrap(const cv::Mat& image, const FrameFormat& format = {});

/// A frame in a new cv::UMat, for a destination.
CLUMEN_API Frame allocate(const FrameFormat& format);

/// The matrix behind a frame from `wrap` or `allocate`, or a result that was written to one.
CLUMEN_API cv::UMat umat(const Frame& frame);

/// Views a frame in host memory, once it is ready, and keeps its pixels alive. Throws if its planes do not
/// lie as one matrix holds them.
CLUMEN_API cv::Mat mat(const Frame& frame);
/// The same for one plane, wherever it lies. Interleaved chroma has two channels.
CLUMEN_API cv::Mat mat(const Frame& frame, int plane);

}  // namespace clumen::opencv
