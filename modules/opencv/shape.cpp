#include "modules/opencv/shape.h"

#include <clumen/base/text.h>

namespace clumen::opencv {
namespace {

/// A width at which every format has whole chroma samples and whole packed groups.
constexpr int whole_width = 4;

std::string describe(const Shape& shape) {
    return formatted("{}x{} {}", shape.size.width, shape.size.height, cv::typeToString(shape.type));
}

int depth_of(PixelFormat pixels) {
    if (pixels.sample_type() == SampleType::F32) return CV_32F;
    return pixels.sample_type() == SampleType::U16 ? CV_16U : CV_8U;
}

PixelFormat usual_pixels(int type) {
    if (type == CV_8UC1) return "gray8";
    if (type == CV_16UC1) return "gray16";
    if (type == CV_8UC3) return "bgr";
    if (type == CV_8UC4) return "bgra";
    fail(ErrorCode::InvalidArgument, "a {} matrix has no usual pixel format; name one",
         cv::typeToString(type));
}

}  // namespace

Shape plane_shape(const FrameFormat& frame, int plane) {
    const PixelFormat pixels = frame.pixels;
    int channels = 1;
    // The first component of a plane is the one that every element has: the luma of YUY2, say.
    for (const Component& component : pixels.components()) {
        if (component.plane != plane) continue;
        channels = component.step;
        break;
    }
    const int type = CV_MAKETYPE(depth_of(pixels), channels);
    const auto columns = static_cast<int>(pixels.row_bytes(plane, frame.width) / CV_ELEM_SIZE(type));
    return {{columns, pixels.rows(plane, frame.height)}, type};
}

Shape frame_shape(const FrameFormat& frame) {
    const size_t bytes = FrameLayout::of(frame).bytes;
    const Subsampling chroma = frame.pixels.chroma_subsampling();
    if (frame.pixels.plane_count() > 1 && ((frame.width & chroma.x) || (frame.height & chroma.y)))
        fail(ErrorCode::InvalidArgument, "the planes of {} do not make one matrix, as its size is odd",
             to_string(frame));
    Shape shape = plane_shape(frame, 0);
    shape.size.height = static_cast<int>(bytes / frame.pixels.row_bytes(0, frame.width));
    return shape;
}

FrameFormat complete_format(FrameFormat given, const Shape& matrix) {
    if (!given.pixels) given.pixels = usual_pixels(matrix.type);
    const cv::Size unit = frame_shape({given.pixels, whole_width, 2}).size;
    if (given.width == 0)
        given.width = static_cast<int>(int64_t{matrix.size.width} * whole_width / unit.width);
    if (given.height == 0) given.height = static_cast<int>(int64_t{matrix.size.height} * 2 / unit.height);
    if (const Shape needed = frame_shape(given); needed != matrix)
        fail(ErrorCode::InvalidArgument, "{} needs a {} matrix, not {}", to_string(given), describe(needed),
             describe(matrix));
    return given;
}

std::vector<FramePlane> stacked_planes(const FrameFormat& frame, const Ref<Memory>& memory, size_t offset,
                                       size_t step) {
    const bool padded = step != frame.pixels.row_bytes(0, frame.width);
    std::vector<FramePlane> planes;
    for (const PlaneLayout& plane : FrameLayout::of(frame, step).planes) {
        // OpenCV puts two narrow chroma rows in one row of the matrix, so with padding they have no one
        // pitch.
        if (padded && plane.pitch != step)
            fail(ErrorCode::InvalidArgument, "{} needs a continuous matrix, with no gaps between rows",
                 frame.pixels.name());
        planes.push_back({memory, offset + plane.offset, plane.pitch});
    }
    return planes;
}

}  // namespace clumen::opencv
