#include "modules/io/ffmpeg/audio_copy.h"

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/clip.h"

namespace clumen::io {

AudioCopy::AudioCopy(std::string path, Muxer& muxer) : path_(std::move(path)), muxer_(muxer) {
    const Demuxer source{InputFile(path_)};
    for (const AVStream* stream : source.streams()) {
        const AVCodecParameters& audio = *stream->codecpar;
        if (audio.codec_type != AVMEDIA_TYPE_AUDIO) continue;
        if (!muxer.takes_audio(audio)) {
            log(LogLevel::Warning, formatted("{} cannot hold {} audio, so it is left out; an .mkv file can",
                                             muxer.name(), avcodec_get_name(audio.codec_id)));
            continue;
        }
        AVStream& output = muxer.add_stream(audio, stream->time_base);
        output.disposition = stream->disposition;
        for (const char* key : {"language", "title"})
            if (const AVDictionaryEntry* tag = av_dict_get(stream->metadata, key, nullptr, 0))
                av_dict_set(&output.metadata, key, tag->value, 0);
        tracks_[stream->index].output = &output;
    }
}

void AudioCopy::rewind() {
    demuxer_ = std::make_unique<Demuxer>(InputFile(path_));
    for (AVStream* stream : demuxer_->streams())
        if (!tracks_.contains(stream->index)) stream->discard = AVDISCARD_ALL;
    next_ = demuxer_->read();
}

void AudioCopy::follow(const Frame& frame) {
    const auto noted = frame.metadata.find(source_time_key);
    if (tracks_.empty() || noted == frame.metadata.end() || !frame.timestamp) return;
    const auto source_time = std::chrono::round<Time>(std::chrono::duration<double>(noted->second.at(0)));
    const Time shift = *frame.timestamp - source_time;
    constexpr Time rounding = std::chrono::microseconds(10);
    if (!demuxer_ || std::chrono::abs(shift - shift_) > rounding) {
        // Unshifted frames are the input from its beginning, whose audio may start before the picture.
        from_ = std::chrono::abs(shift) > rounding ? source_time : Time::min();
        shift_ = shift;
        rewind();
    }
    copy_until(source_time + frame.duration.value_or(Time{}));
}

void AudioCopy::copy_until(Time source_time) {
    for (; next_; next_ = demuxer_->read()) {
        const auto track = tracks_.find(next_->stream_index);
        if (track == tracks_.end() || next_->dts == AV_NOPTS_VALUE) continue;
        const AVRational time_base = demuxer_->streams()[next_->stream_index]->time_base;
        const Time time = to_time(next_->dts, time_base);
        if (time >= source_time) return;
        if (time >= from_) copy(*next_, track->second, time_base);
    }
}

void AudioCopy::copy(AVPacket& packet, Track& track, AVRational time_base) {
    const int64_t shift = to_ticks(shift_, time_base);
    packet.dts += shift;
    packet.pts = packet.pts == AV_NOPTS_VALUE ? packet.dts : packet.pts + shift;
    // Containers refuse times that do not rise, as may happen where a loop joins.
    const int64_t dts = av_rescale_q(packet.dts, time_base, track.output->time_base);
    if (dts <= track.last_dts) return;
    track.last_dts = dts;
    muxer_.write(packet, *track.output, time_base);
}

}  // namespace clumen::io
