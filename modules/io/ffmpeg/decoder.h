#pragma once

#include "modules/io/ffmpeg/demuxer.h"

namespace clumen::io {

/// Decodes the main video stream of a container. Damage costs the frames that it touches and one warning.
class Decoder {
public:
    explicit Decoder(Demuxer& demuxer);

    AVStream& stream() const { return *stream_; }

    /// Null at the end. Throws if there is not even one frame.
    Av<AVFrame> decode();
    /// Goes to a key frame before `timestamp`, if the container has an index to find one by.
    bool seek_before(Time timestamp);

private:
    void feed();
    void report_damage();

    Demuxer& demuxer_;
    AVStream* stream_;
    Av<AVCodecContext> codec_;
    bool decoded_any_ = false;
    bool warned_ = false;
};

}  // namespace clumen::io
