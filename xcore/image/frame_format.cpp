#include <algorithm>
#include <climits>

#include <clumen/base/text.h>
#include <clumen/image/frame_format.h>

namespace clumen {

FrameFormat FrameFormat::with_defaults() const {
    validate();
    const bool yuv = pixels.model() == ColorModel::Yuv;
    FrameFormat result = *this;
    Colorimetry& c = result.color;
    if (c.matrix == YuvMatrix::Unspecified) c.matrix = height <= 576 ? YuvMatrix::Bt601 : YuvMatrix::Bt709;
    if (c.range == Range::Unspecified) c.range = yuv ? Range::Limited : Range::Full;
    if (c.siting == ChromaSiting::Unspecified) c.siting = ChromaSiting::Center;
    if (c.primaries == Primaries::Unspecified)
        c.primaries = yuv && c.matrix == YuvMatrix::Bt2020 ? Primaries::Bt2020 : Primaries::Bt709;
    if (c.transfer.curve == Transfer::Unspecified) {
        c.transfer.curve = yuv ? Transfer::Bt709 : Transfer::Srgb;
        if (pixels.model() == ColorModel::Mosaic) c.transfer.curve = Transfer::Linear;
    }
    return result;
}

void FrameFormat::validate() const {
    if (!pixels) fail(ErrorCode::InvalidArgument, "the frame format names no pixel format");
    if (std::min(width, height) < min_frame_size || std::max(width, height) > max_frame_size)
        fail(ErrorCode::InvalidArgument,
             "a frame of {0}x{1} is out of range; sizes run from {2}x{2} to {3}x{3}", width, height,
             min_frame_size, max_frame_size);
    if (pixel_aspect.num <= 0 || pixel_aspect.den <= 0)
        fail(ErrorCode::InvalidArgument, "a pixel aspect of {}:{} is not positive", pixel_aspect.num,
             pixel_aspect.den);
}

std::string to_string(const FrameFormat& frame) {
    std::string text = formatted("{}x{} {}", frame.width, frame.height, frame.pixels.name());
    if (frame.pixels && frame.pixels.model() == ColorModel::Yuv &&
        frame.color.matrix != YuvMatrix::Unspecified)
        text += formatted(" ({}, {})", to_string(frame.color.matrix), to_string(frame.color.range));
    return text;
}

FrameLayout FrameLayout::of(const FrameFormat& frame, size_t stride) {
    frame.validate();
    const PixelFormat pixels = frame.pixels;
    const size_t row = pixels.row_bytes(0, frame.width);
    if (stride != 0 && stride < row)
        fail(ErrorCode::InvalidArgument, "a stride of {} bytes is too short: {} pixels of {} take {}", stride,
             frame.width, pixels.name(), row);
    if (stride > INT_MAX) fail(ErrorCode::InvalidArgument, "a stride of {} bytes is too long", stride);

    FrameLayout layout;
    for (int plane = 0; plane < pixels.plane_count(); ++plane) {
        // Any width that divides evenly gives the planes' ratio.
        const size_t ratio = pixels.row_bytes(0, 4) / pixels.row_bytes(plane, 4);
        const size_t pitch = std::max(pixels.row_bytes(plane, frame.width), (stride + ratio - 1) / ratio);
        layout.planes.push_back({layout.bytes, pitch});
        layout.bytes += pitch * pixels.rows(plane, frame.height);
    }
    return layout;
}

}  // namespace clumen
