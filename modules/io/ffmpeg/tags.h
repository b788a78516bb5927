// Colour tags and orientation, between FFmpeg's terms and clumen's.
#pragma once

#include "modules/io/ffmpeg/av.h"

namespace clumen::io {

/// Tags that clumen has no name for come out unspecified.
Colorimetry color_of(const AVFrame& frame);

void set_color(AVCodecContext& encoder, const FrameFormat& shape);

/// From the frame's display matrix, which is where EXIF's orientation goes, or else the stream's.
Orientation orientation_of(const AVFrame& frame, const AVStream& stream);

/// Puts HDR10's light levels in `levels`, where the frame or its container gives them.
void note_light_levels(const AVFrame& frame, const AVStream& stream, Metadata& levels);

}  // namespace clumen::io
