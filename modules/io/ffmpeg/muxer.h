#pragma once

#include "modules/io/ffmpeg/file_bridge.h"
#include "modules/io/writer.h"

namespace clumen::io {

/// The container for video that an extension, or FFmpeg's name for it, means. Throws if there is none.
const AVOutputFormat& find_container(const std::string& type);

/// A container that is being written: add the streams, `start`, write their packets and `finish`.
class Muxer {
public:
    Muxer(const OutputOptions& options, const AVOutputFormat& kind);

    const AVOutputFormat& kind() const { return *container_->oformat; }
    const std::string& name() const { return file_.name(); }

    /// Whether this audio can go in as it is.
    bool takes_audio(const AVCodecParameters& stream) const;
    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);

    void start();
    /// `time_base` is the unit of the packet's times. Takes the packet's data.
    void write(AVPacket& packet, const AVStream& stream, AVRational time_base);
    void finish();

private:
    void check(int status);

    OutputFile file_;
    FileBridge bridge_{file_};
    Complaints complaints_;
    Av<AVFormatContext> container_;
};

}  // namespace clumen::io
