// The FFmpeg adapter: picture and video files. FFmpeg opens nothing itself; it reads and writes only through
// `InputFile` and `OutputFile`, so no name or content can lead it to another file or to the network.
#pragma once

#include "modules/io/input_file.h"
#include "modules/io/writer.h"

namespace clumen::io {

std::unique_ptr<Reader> open_media_reader(InputFile file, const InputOptions& options);

/// Decodes a camera's MJPEG, a picture at a time.
class JpegDecoder {
public:
    virtual ~JpegDecoder() = default;
    /// Nothing if the picture is damaged.
    virtual std::optional<Frame> decode(std::span<const uint8_t> bytes) = 0;
};

std::unique_ptr<JpegDecoder> open_jpeg_decoder();

/// `type` is an extension, or FFmpeg's name for a container.
bool is_picture_type(const std::string& type);
std::unique_ptr<Writer> open_picture_writer(const OutputOptions& options, const std::string& type);
std::unique_ptr<Writer> open_video_writer(const OutputOptions& options, const std::string& type,
                                          const StreamInfo& source);

}  // namespace clumen::io
