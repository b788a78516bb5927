#include "modules/io/uncompressed.h"

#include <bit>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::io {
namespace {

/// The bits that the widest of the 16-bit samples takes, in every `row_step`th row of the first plane.
int widest_sample(const Frame& frame, int row_step) {
    const FrameFormat& shape = frame.format();
    const size_t row_bytes = shape.pixels.row_bytes(0, shape.width);
    uint8_t high_bytes = 0;
    for (int y = 0; y < shape.height; y += row_step) {
        const uint8_t* row = frame.row(0, y);
        for (size_t x = 1; x < row_bytes; x += 2) high_bytes |= row[x];
    }
    return 8 + static_cast<int>(std::bit_width(high_bytes));
}

}  // namespace

UncompressedReader::UncompressedReader(InputFile file, const FrameFormat& shape, size_t stride)
    : file_(std::move(file)), stride_(stride), frame_bytes_(FrameLayout::of(shape, stride).bytes) {
    info_.format = shape;
    info_.files = {file_.path()};
    info_.repeatable = file_.repeatable();
}

std::optional<Frame> UncompressedReader::read() {
    if (!next_frame()) return std::nullopt;
    Frame frame = blank_frame(info_.format, stride_);
    if (!count_frame(file_.read({frame.data(), frame_bytes_}))) return std::nullopt;
    check_depth(frame);
    return frame;
}

bool UncompressedReader::skip() {
    return next_frame() && count_frame(file_.skip(frame_bytes_));
}

bool UncompressedReader::count_frame(size_t bytes_got) {
    if (bytes_got == frame_bytes_) {
        ++frames_passed_;
        return true;
    }
    if (!file_.stopped()) report_remainder(frames_passed_, bytes_got);
    return false;
}

void UncompressedReader::report_remainder(int64_t whole_frames, size_t remainder) const {
    const std::string shape = to_string(info_.format);
    if (whole_frames == 0)
        fail(ErrorCode::BadData, "{} has {} bytes of pixels, but one frame of {} takes {}{}", file_.name(),
             remainder, shape, frame_bytes_, advice(remainder));
    if (remainder == 0) return;
    const uint64_t length = whole_frames * frame_bytes_ + remainder;
    log(LogLevel::Warning,
        formatted(
            "{} is cut off: its {} bytes of pixels are {} whole frame{} of {} at {} each, and {} that are "
            "left out{}",
            file_.name(), length, whole_frames, whole_frames == 1 ? "" : "s", shape, frame_bytes_, remainder,
            advice(length)));
}

void UncompressedReader::check_depth(const Frame& frame) {
    const PixelFormat pixels = info_.format.pixels;
    if (warned_of_depth_ || pixels.sample_type() != SampleType::U16) return;
    if (pixels.bits() + pixels.bit_shift() == 16) return;
    // A dark first frame can hide the depth, so later ones are sampled; the step is odd for Bayer's sake.
    const int bits = widest_sample(frame, frames_passed_ == 1 ? 1 : 63);
    if (bits <= pixels.bits()) return;
    warned_of_depth_ = true;
    log(LogLevel::Warning,
        formatted(
            "{} has samples of {} bits, but {} has {}; the data is deeper, in the high bits, big-endian "
            "or packed",
            file_.name(), bits, pixels.name(), pixels.bits()));
}

void write_pixels(OutputFile& file, const Frame& frame) {
    const FrameFormat& shape = frame.format();
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane) {
        const size_t row_bytes = shape.pixels.row_bytes(plane, shape.width);
        const int rows = shape.pixels.rows(plane, shape.height);
        const int rows_at_once = frame.pitch(plane) == row_bytes ? rows : 1;
        for (int y = 0; y < rows; y += rows_at_once)
            file.write({frame.row(plane, y), row_bytes * rows_at_once});
    }
}

}  // namespace clumen::io
