#pragma once

#include <functional>

#include "modules/io/ffmpeg/av.h"
#include "modules/io/writer.h"

namespace clumen::io {

/// An encoder, and the user's options for it. Quality is visually lossless unless they say otherwise.
class Encoder {
public:
    struct Timing {
        AVRational time_base{1, 1};
        AVRational rate{1, 1};
    };
    using PacketSink = std::function<void(AVPacket&)>;

    /// Uses `usual` unless `options` names a codec. Throws on a name or an option that is wrong.
    Encoder(const OutputOptions& options, AVCodecID usual);

    const AVCodec& kind() const { return *kind_; }
    /// Null until `start`.
    const AVCodecContext* context() const { return codec_.get(); }

    /// As `Writer::choose`, given the pixel format that would be ideal.
    FrameFormat choose(PixelFormat ideal, FrameFormat wanted) const;

    /// `global_header` is for containers that keep the codec's parameters apart from its packets.
    void start(const FrameFormat& shape, Timing timing, bool global_header);
    void encode(const Frame& frame, int64_t ticks, const PacketSink& sink);
    /// Gives the packets that are still held back.
    void drain(const PacketSink& sink);

private:
    std::vector<AVPixelFormat> layouts() const;
    Av<AVCodecContext> configured_context();
    void send(const AVFrame* frame, const PacketSink& sink);

    const AVCodec* kind_;
    CodecOptions options_;
    Complaints complaints_;
    Av<AVCodecContext> codec_;
};

}  // namespace clumen::io
