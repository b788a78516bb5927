// Pixels, between FFmpeg's formats and clumen's. Samples are moved and widened here; colour is left alone.
#pragma once

#include "modules/io/ffmpeg/av.h"

struct SwsContext;

namespace clumen::io {

/// The format of clumen's that is laid out the same, if there is one.
PixelFormat identical_format(AVPixelFormat theirs);

/// The format of clumen's that holds `frame` with least loss, or none if none can.
PixelFormat holding_format(const AVFrame& frame);

/// What `holding_format` loses of such a frame, in words; empty if nothing.
std::string loss_in_holding(AVPixelFormat theirs);

/// The decoded pixels in place, if they are laid out as `shape`'s.
std::optional<Frame> view_of(const std::shared_ptr<AVFrame>& decoded, const FrameFormat& shape);

/// Fills frames in the `holding_format`.
class PixelImporter {
public:
    PixelImporter() = default;
    PixelImporter(const PixelImporter&) = delete;
    PixelImporter& operator=(const PixelImporter&) = delete;
    ~PixelImporter();

    void copy(const AVFrame& from, const Frame& to);

private:
    void resample_yuv(const AVFrame& from, const Frame& to);

    SwsContext* scaler_ = nullptr;
};

/// The format of clumen's that has the very samples of this one, in whatever order; or none.
PixelFormat exportable_format(AVPixelFormat theirs);

/// Fills an allocated frame from one in its `exportable_format`.
void export_pixels(const Frame& from, AVFrame& to);

}  // namespace clumen::io
