#pragma once

#include <map>

#include "modules/io/ffmpeg/demuxer.h"
#include "modules/io/ffmpeg/muxer.h"

namespace clumen::io {

/// Copies the audio that goes with the frames that are written, without decoding it. It reads the input a
/// second time, at the writer's pace, so nothing piles up however far ahead the decoder is.
class AudioCopy {
public:
    /// Adds a stream to `muxer` for each of the file's that it takes, and warns of the others.
    AudioCopy(std::string path, Muxer& muxer);

    /// Copies up to the end of this frame of a `Clip`, following it through a cut or a loop.
    void follow(const Frame& frame);
    /// Copies what comes after the last frame.
    void copy_rest() { copy_until(Time::max()); }

private:
    struct Track {
        const AVStream* output = nullptr;
        int64_t last_dts = INT64_MIN;
    };

    void rewind();
    void copy_until(Time source_time);
    void copy(AVPacket& packet, Track& track, AVRational time_base);

    std::string path_;
    Muxer& muxer_;
    std::unique_ptr<Demuxer> demuxer_;
    std::map<int, Track> tracks_;
    Av<AVPacket> next_;
    /// Output time less source time.
    Time shift_{};
    /// In source time. Audio that starts before this is left out.
    Time from_ = Time::min();
};

}  // namespace clumen::io
